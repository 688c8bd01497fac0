(define (problem wedding) (:domain aladdin)
  (:objects jafar - king  aladdin - knight  jasmine - princess  wyrm - dragon  djinn - genie
            castle desert mountain - place  lamp - thing)
  (:init
    (road castle desert) (road desert castle) (road desert mountain) (road mountain desert)
    (alive jafar) (alive aladdin) (alive jasmine) (alive wyrm) (alive djinn)
    (at jafar castle) (at aladdin castle) (at jasmine castle) (at wyrm mountain)
    (has wyrm lamp) (confined djinn lamp) (loyal aladdin jafar))
  (:goal (and (married jafar jasmine) (not (alive djinn)))))
