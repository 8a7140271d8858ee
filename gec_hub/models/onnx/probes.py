"""A few sentences to trace, check and calibrate a network on."""

from gec_hub.core import Unit
from gec_hub.text import get_language

_PROBES = {
    "en": (
        "Yesterday, my brother and I have went to the 2 new shops in London, but it were close.",
        "If the file (see `config.toml`) does not exist, the server creates it and logs a warning.",
        "Why she dont like this musics?",
        "Many people believes that technology make our life more easier; however, I can't agree with them.",
        'The committee\'s report, published in March 1998, called the bridge "unsafe for heavy traffic".',
        "Installation and first steps",
    ),
    "ja": (
        "昨日、兄と私は東京の新しい店を二つ行きましたが、もう閉まってでした。",
        "設定ファイル（config.toml）が存在しない場合、サーバーはそれを作成して警告を出力します。",
        "どうして彼女はこの音楽を好きじゃないの？",
        "1998年3月に公表されたた報告書は、この橋を「大型車には危険」と評価した。",
        "インストールと最初の手順",
    ),
    "zh": (
        "昨天我和哥哥去了两个新开商店，可是它们都已经关门着。",
        "如果配置文件（config.toml）不存在，服务器会自动创建它并记录一条警告。",
        "她为什么不喜欢这个音乐吗？",
        "1998年3月公佈的報告認為，這座橋「不適合重型車輛通行」，因該早點改建。",
        "安装与入门",
    ),
}


def probes(language: str, unit: Unit) -> list[list[str]]:
    """Tokenised. Any other language gets the English ones."""
    code = language if language in _PROBES else "en"
    return [get_language(code).split(text, unit) for text in _PROBES[code]]
