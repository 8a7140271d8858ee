S 我们 明天 在 去 图书馆 吧 。
A 2 3|||R|||再|||REQUIRED|||-NONE-|||0
A 2 3|||R|||再|||REQUIRED|||-NONE-|||1

S 他 的 汉语 说 的 很 流利 。
A 4 5|||R|||得|||REQUIRED|||-NONE-|||0
A 4 5|||R|||得|||REQUIRED|||-NONE-|||1

S 我 昨天 买 了 一 个 很 有意思 的 书 。
A 5 6|||R|||本|||REQUIRED|||-NONE-|||0
A 5 6|||R|||本|||REQUIRED|||-NONE-|||1

S 妹妹 比 我 很 高 。
A 3 4|||R|||更|||REQUIRED|||-NONE-|||0
A 3 4|||U||||||REQUIRED|||-NONE-|||1

S 这家 饭馆 的 菜 又 便宜 又 好吃 。
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S 我 学习 在 北京 了 两 年 。
A 1 4|||W|||在 北京 学习|||REQUIRED|||-NONE-|||0
A 1 4|||W|||在 北京 学习|||REQUIRED|||-NONE-|||1

S 因为 下雨 ， 但是 比赛 取消 了 。
A 3 4|||R|||所以|||REQUIRED|||-NONE-|||0
A 3 4|||R|||所以|||REQUIRED|||-NONE-|||1

S 她 每天 都 喝 了 一 杯 咖啡 。
A 4 5|||U||||||REQUIRED|||-NONE-|||0
A 4 5|||U||||||REQUIRED|||-NONE-|||1

S 请 你 窗户 打开 。
A 2 2|||M|||把|||REQUIRED|||-NONE-|||0
A 2 2|||M|||把|||REQUIRED|||-NONE-|||1

S 我 对 中国 历史 很 兴趣 。
A 5 5|||M|||感|||REQUIRED|||-NONE-|||0
A 5 5|||M|||有|||REQUIRED|||-NONE-|||1

S 周末 我 常常 和 朋友 去 爬山 。
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S 我 不 吃 过 这 种 水果 ， 今天 想 尝尝 。
A 1 2|||R|||没|||REQUIRED|||-NONE-|||0
A 1 2|||R|||没有|||REQUIRED|||-NONE-|||1

S 收到 你 的 信 ， 我 非常 高心 。
A 7 8|||R|||高兴|||REQUIRED|||-NONE-|||0
A 7 8|||R|||开心|||REQUIRED|||-NONE-|||1

S 他 以经 在 这里 住 了 二 个 月 。
A 1 2|||R|||已经|||REQUIRED|||-NONE-|||0
A 6 7|||R|||两|||REQUIRED|||-NONE-|||0
A 1 2|||R|||已经|||REQUIRED|||-NONE-|||1
A 6 7|||R|||两|||REQUIRED|||-NONE-|||1
