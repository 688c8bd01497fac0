class_name DramaturgCommand
extends RefCounted
## Something that the show wants done. Only the first of finish, fail and a timeout counts.

signal ended(outcome: String, reason: String)

var agent: String
## gfx, aud, sfx or another.
var kind: String
var text: String
## The text as its author split it: a name with a space in it is one word.
var words: PackedStringArray
## Its agent's next command waits until this one has ended.
var hold: bool
## It is from an <init>, so its hold is on every agent.
var is_init: bool
## In seconds.
var timeout: float
## The script waits to hear how it ends.
var is_reported: bool
var id: Dictionary


func _init(wire: Dictionary) -> void:
	agent = wire.agent
	kind = wire.kind
	text = wire.text
	words = PackedStringArray(wire.words)
	hold = wire.hold
	is_init = wire.init
	timeout = wire.timeout
	is_reported = wire.report
	id = {"tick": wire.id.tick, "index": int(wire.id.index)}


func finish() -> void:
	ended.emit("OUTCOME_OK", "")


func fail(reason := "") -> void:
	ended.emit("OUTCOME_FAILED", reason)
