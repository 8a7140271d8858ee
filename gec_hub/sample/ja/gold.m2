S 私 は 毎 朝 七 時 に 学 校 を 行 き ま す 。
A 9 10|||R|||に|||REQUIRED|||-NONE-|||0
A 9 10|||R|||へ|||REQUIRED|||-NONE-|||1

S 昨 日 、 友 達 と 映 画 を 見 ま す 。
A 11 12|||R|||し た|||REQUIRED|||-NONE-|||0
A 11 12|||R|||し た|||REQUIRED|||-NONE-|||1

S こ の 店 の ラ ー メ ン は と て も 美 味 し い だ 。
A 16 17|||U||||||REQUIRED|||-NONE-|||0
A 16 17|||R|||で す|||REQUIRED|||-NONE-|||1

S 図 書 館 に 本 を 三 冊 借 り ま し た 。
A 3 4|||R|||で|||REQUIRED|||-NONE-|||0
A 3 4|||R|||で|||REQUIRED|||-NONE-|||1

S 週 末 は 家 族 と 公 園 を 散 歩 し ま す 。
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S 会 議 の 資 料 を を 印 刷 し て お き ま し た 。
A 6 7|||U||||||REQUIRED|||-NONE-|||0
A 6 7|||U||||||REQUIRED|||-NONE-|||1

S 新 し い 機 会 の 使 い 方 を 教 え て く だ さ い 。
A 4 5|||R|||械|||REQUIRED|||-NONE-|||0
A 4 5|||R|||械|||REQUIRED|||-NONE-|||1

S 駅 ま で 歩 い て 十 分 ぐ ら い か か ま す 。
A 13 13|||M|||り|||REQUIRED|||-NONE-|||0
A 13 13|||M|||り|||REQUIRED|||-NONE-|||1

S 弟 は ピ ア ノ を 上 手 で す 。
A 5 6|||R|||が|||REQUIRED|||-NONE-|||0
A 5 6|||R|||が|||REQUIRED|||-NONE-|||1

S 雨 が 降 っ て い た の で 、 傘 を 持 っ て 出 か け た 。
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S こ の 問 題 は 以 外 と 簡 単 で し だ 。
A 5 6|||R|||意|||REQUIRED|||-NONE-|||0
A 12 13|||R|||た|||REQUIRED|||-NONE-|||0
A 5 6|||R|||意|||REQUIRED|||-NONE-|||1
A 12 13|||R|||た|||REQUIRED|||-NONE-|||1

S 京 都 に は 古 い の お 寺 が た く さ ん あ り ま す 。
A 6 7|||U||||||REQUIRED|||-NONE-|||0
A 6 7|||U||||||REQUIRED|||-NONE-|||1

S シ ュ ミ レ ー シ ョ ン の 結 果 を 報 告 し ま す 。
A 1 3|||W|||ミ ュ|||REQUIRED|||-NONE-|||0
A 1 3|||W|||ミ ュ|||REQUIRED|||-NONE-|||1

S 先 生 相 談 し て か ら 決 め た い と 思 い ま す 。
A 2 2|||M|||に|||REQUIRED|||-NONE-|||0
A 2 2|||M|||に|||REQUIRED|||-NONE-|||1
