; A king, a knight, a princess, a dragon and a lamp, after the tale that is used to try story planners.
(define (domain aladdin)
  (:requirements :strips :typing :negative-preconditions :equality)
  (:types king knight princess - person  dragon genie - monster  person monster - character
          place thing)
  (:predicates
    (alive ?who - character) (at ?who - character ?where - place) (road ?from ?to - place)
    (has ?who - character ?what - thing) (confined ?who - genie ?in - thing)
    (controls ?master - person ?who - genie) (loyal ?who - knight ?to - king)
    (loves ?who ?whom - person) (married ?who ?whom - person) (wed ?who - person)
    (scared ?who - person ?of - monster) (asleep ?who - dragon)
    (told-to-fetch ?who - knight ?what - thing ?for - king)
    (told-to-charm ?who - genie ?whom ?for - person))

  (:action travel
    :parameters (?who - character ?from ?to - place)
    :precondition (and (alive ?who) (at ?who ?from) (road ?from ?to))
    :effect (and (not (at ?who ?from)) (at ?who ?to)))
  (:action slay
    :parameters (?who - knight ?whom - monster ?where - place)
    :precondition (and (alive ?who) (alive ?whom) (at ?who ?where) (at ?whom ?where))
    :effect (not (alive ?whom)))
  (:action pillage
    :parameters (?who - person ?whom - monster ?what - thing ?where - place)
    :precondition (and (alive ?who) (not (alive ?whom)) (has ?whom ?what)
                       (at ?who ?where) (at ?whom ?where))
    :effect (and (has ?who ?what) (not (has ?whom ?what))))
  (:action steal
    :parameters (?who - knight ?whom - dragon ?what - thing ?where - place)
    :precondition (and (alive ?who) (asleep ?whom) (has ?whom ?what)
                       (at ?who ?where) (at ?whom ?where))
    :effect (and (has ?who ?what) (not (has ?whom ?what))))
  (:action give
    :parameters (?who ?whom - person ?what - thing ?where - place)
    :precondition (and (not (= ?who ?whom)) (alive ?who) (alive ?whom) (has ?who ?what)
                       (at ?who ?where) (at ?whom ?where))
    :effect (and (has ?whom ?what) (not (has ?who ?what))))
  (:action summon
    :parameters (?who - person ?genie - genie ?what - thing ?where - place)
    :precondition (and (alive ?who) (has ?who ?what) (confined ?genie ?what) (at ?who ?where))
    :effect (and (not (confined ?genie ?what)) (at ?genie ?where) (controls ?who ?genie)))
  (:action order-fetch
    :parameters (?king - king ?knight - knight ?what - thing ?where - place)
    :precondition (and (loyal ?knight ?king) (at ?king ?where) (at ?knight ?where))
    :effect (told-to-fetch ?knight ?what ?king))
  (:action command-charm
    :parameters (?master - person ?genie - genie ?whom - person)
    :precondition (and (alive ?master) (controls ?master ?genie) (not (= ?master ?whom)))
    :effect (told-to-charm ?genie ?whom ?master))
  (:action love-spell
    :parameters (?genie - genie ?whom ?for - person ?where - place)
    :precondition (and (alive ?genie) (at ?genie ?where) (at ?whom ?where) (not (= ?whom ?for)))
    :effect (loves ?whom ?for))
  (:action marry
    :parameters (?groom - king ?bride - princess ?where - place)
    :precondition (and (not (wed ?groom)) (not (wed ?bride)) (at ?groom ?where) (at ?bride ?where))
    :effect (and (married ?groom ?bride) (married ?bride ?groom) (wed ?groom) (wed ?bride)))

  ; These just happen: nobody has to want them.
  (:action fall-in-love
    :parameters (?who - king ?whom - princess ?where - place)
    :precondition (and (at ?who ?where) (at ?whom ?where))
    :effect (loves ?who ?whom))
  (:action frighten
    :parameters (?monster - monster ?whom - knight ?where - place)
    :precondition (and (alive ?monster) (at ?monster ?where) (at ?whom ?where))
    :effect (scared ?whom ?monster))
  (:action doze-off
    :parameters (?who - dragon)
    :precondition (alive ?who)
    :effect (asleep ?who)))
