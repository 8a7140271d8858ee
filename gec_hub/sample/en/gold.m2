S My sister work in a small bakery near the station .
A 2 3|||R:VERB:SVA|||works|||REQUIRED|||-NONE-|||0
A 2 3|||R:VERB:SVA|||works|||REQUIRED|||-NONE-|||1

S We have visited the lighthouse last summer and it rained all day .
A 1 2|||U:VERB:TENSE||||||REQUIRED|||-NONE-|||0
A 7 7|||M:PUNCT|||,|||REQUIRED|||-NONE-|||0
A 1 2|||U:VERB:TENSE||||||REQUIRED|||-NONE-|||1

S She gave me some useful advices about the interview .
A 5 6|||R:NOUN:INFL|||advice|||REQUIRED|||-NONE-|||0
A 5 6|||R:NOUN:INFL|||advice|||REQUIRED|||-NONE-|||1

S I am looking forward to meet your family in Saturday .
A 5 6|||R:VERB:FORM|||meeting|||REQUIRED|||-NONE-|||0
A 8 9|||R:PREP|||on|||REQUIRED|||-NONE-|||0
A 5 6|||R:VERB:FORM|||meeting|||REQUIRED|||-NONE-|||1
A 8 9|||R:PREP|||on|||REQUIRED|||-NONE-|||1

S There is too many car in the city centre .
A 1 2|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0
A 4 5|||R:NOUN:NUM|||cars|||REQUIRED|||-NONE-|||0
A 1 2|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||1
A 4 5|||R:NOUN:NUM|||cars|||REQUIRED|||-NONE-|||1

S The museum opens at nine and closes at five .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S He do n't know how to explain me the rules .
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0
A 7 8|||U:PRON||||||REQUIRED|||-NONE-|||0
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||1
A 7 7|||M:PREP|||to|||REQUIRED|||-NONE-|||1

S If it will rain tomorrow , we will stay at home .
A 2 4|||R:VERB:TENSE|||rains|||REQUIRED|||-NONE-|||0
A 2 4|||R:VERB:TENSE|||rains|||REQUIRED|||-NONE-|||1

S My uncle is engineer who build bridges .
A 3 3|||M:DET|||an|||REQUIRED|||-NONE-|||0
A 5 6|||R:VERB:SVA|||builds|||REQUIRED|||-NONE-|||0
A 3 3|||M:DET|||an|||REQUIRED|||-NONE-|||1
A 5 6|||R:VERB|||designs|||REQUIRED|||-NONE-|||1

S However the second plan was more cheap than the first .
A 1 1|||M:PUNCT|||,|||REQUIRED|||-NONE-|||0
A 5 7|||R:ADJ:FORM|||cheaper|||REQUIRED|||-NONE-|||0
A 1 1|||M:PUNCT|||,|||REQUIRED|||-NONE-|||1
A 5 7|||R:ADJ:FORM|||cheaper|||REQUIRED|||-NONE-|||1

S I did n't recieve your letter until monday .
A 3 4|||R:SPELL|||receive|||REQUIRED|||-NONE-|||0
A 7 8|||R:ORTH|||Monday|||REQUIRED|||-NONE-|||0
A 3 4|||R:VERB|||get|||REQUIRED|||-NONE-|||1
A 7 8|||R:ORTH|||Monday|||REQUIRED|||-NONE-|||1

S They discussed about the problem for two hours .
A 2 3|||U:PREP||||||REQUIRED|||-NONE-|||0
A 2 3|||U:PREP||||||REQUIRED|||-NONE-|||1

S Could you tell me where is the library ?
A 5 8|||R:WO|||the library is|||REQUIRED|||-NONE-|||0
A 5 8|||R:WO|||the library is|||REQUIRED|||-NONE-|||1

S We planted tomatoes , beans and a few sunflowers .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S The life in a village is quiter than in a town .
A 0 2|||R:DET|||Life|||REQUIRED|||-NONE-|||0
A 6 7|||R:SPELL|||quieter|||REQUIRED|||-NONE-|||0
A 0 2|||R:DET|||Life|||REQUIRED|||-NONE-|||1
A 6 7|||R:SPELL|||quieter|||REQUIRED|||-NONE-|||1

S Yesterday I buyed two ticket for the concert .
A 2 3|||R:VERB:INFL|||bought|||REQUIRED|||-NONE-|||0
A 4 5|||R:NOUN:NUM|||tickets|||REQUIRED|||-NONE-|||0
A 2 3|||R:VERB:INFL|||bought|||REQUIRED|||-NONE-|||1
A 4 5|||R:NOUN:NUM|||tickets|||REQUIRED|||-NONE-|||1

S She speaks english very good .
A 2 3|||R:ORTH|||English|||REQUIRED|||-NONE-|||0
A 4 5|||R:ADV|||well|||REQUIRED|||-NONE-|||0
A 2 3|||R:ORTH|||English|||REQUIRED|||-NONE-|||1
A 4 5|||R:ADV|||fluently|||REQUIRED|||-NONE-|||1

S It depends of the weather , so I 'll call you in the morning .
A 2 3|||R:PREP|||on|||REQUIRED|||-NONE-|||0
A 2 3|||R:PREP|||on|||REQUIRED|||-NONE-|||1

S Everyone in my class have bicycle .
A 4 5|||R:VERB:SVA|||has|||REQUIRED|||-NONE-|||0
A 5 5|||M:DET|||a|||REQUIRED|||-NONE-|||0
A 4 5|||R:VERB:SVA|||has|||REQUIRED|||-NONE-|||1
A 5 5|||M:DET|||a|||REQUIRED|||-NONE-|||1

S The train was late , so we missed the beginning of the film .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S I have lived here since three years and I still get lost .
A 4 5|||R:PREP|||for|||REQUIRED|||-NONE-|||0
A 7 7|||M:PUNCT|||,|||REQUIRED|||-NONE-|||0
A 4 5|||R:PREP|||for|||REQUIRED|||-NONE-|||1

S This book is very interested , and it 's pictures are beautiful .
A 4 5|||R:MORPH|||interesting|||REQUIRED|||-NONE-|||0
A 7 9|||R:DET|||its|||REQUIRED|||-NONE-|||0
A 4 5|||R:MORPH|||interesting|||REQUIRED|||-NONE-|||1
A 7 9|||R:DET|||its|||REQUIRED|||-NONE-|||1

S He said me that he is tired .
A 1 2|||R:VERB|||told|||REQUIRED|||-NONE-|||0
A 5 6|||R:VERB:TENSE|||was|||REQUIRED|||-NONE-|||0
A 2 2|||M:PREP|||to|||REQUIRED|||-NONE-|||1

S Many peoples thinks that the music helps them to study .
A 1 2|||R:NOUN:NUM|||people|||REQUIRED|||-NONE-|||0
A 2 3|||R:VERB:SVA|||think|||REQUIRED|||-NONE-|||0
A 4 5|||U:DET||||||REQUIRED|||-NONE-|||0
A 1 2|||R:NOUN:NUM|||people|||REQUIRED|||-NONE-|||1
A 2 3|||R:VERB:SVA|||think|||REQUIRED|||-NONE-|||1
A 4 5|||U:DET||||||REQUIRED|||-NONE-|||1
