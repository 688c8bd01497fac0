class_name DramaturgClient
extends Node
## A member of a Dramaturg show. It joins when it enters the tree, and reconnects by itself.
##
## It gets each of its commands once and in order, and the show acts on each of its signals once
## and in order, however often the link breaks.

## The show has answered: at first, and after each break.
signal joined(show: String)
## The show starts afresh, or this client has to catch up. Undo what commands have set up.
signal reset
## No hold keeps this command back any longer. Call its finish or its fail, now or later.
signal command_started(command: Command)
## The show cannot take an input, or will not have this client.
signal refused(reason: String)

const Command := preload("command.gd")
const Schedule := preload("schedule.gd")
const Socket := preload("socket.gd")
const Values := preload("values.gd")

const MAX_MESSAGE_BYTES := 1 << 20
## Inputs that may wait here, and that may be on their way at once.
const MAX_KEPT := 16384
const MAX_SENT := 256
const MAX_SENT_LETTERS := 1 << 19
const MAX_QUEUED_COMMANDS := 500_000
const MAX_EXTRAPOLATION_MS := 500
const FORGET_AFTER_MS := 5000

## A name has one client: a second with it replaces the first.
@export var client_name := "godot"
## HOST:PORT, or a ws:// or wss:// URL. If it is empty, DRAMATURG_CONNECT, or else 127.0.0.1:7700.
@export var address := ""
## If it is empty, DRAMATURG_TOKEN.
@export var token := ""
## The kinds of command that it takes. With none, it takes all.
@export var kinds := PackedStringArray(["gfx"])
## The groups that to= can reach it by.
@export var groups := PackedStringArray()

var _link: Socket
var _stream: Socket
var _schedule := Schedule.new()
var _position := ""
var _instance := Crypto.new().generate_random_bytes(16).hex_encode()
## Inputs with no acknowledgement, as JSON; the first one's number; and how many are on their way.
var _kept: Array[String] = []
var _oldest := 1
var _sent := 0
var _next_beat := 0
## Each agent's latest pose, with the time that it came.
var _poses := {}
## The agent that each key stands for.
var _names := {}
var _frame := {"epoch": 0, "number": 0, "time": -FORGET_AFTER_MS, "paused": false}


func _enter_tree() -> void:
	var base := address if address else OS.get_environment("DRAMATURG_CONNECT")
	base = base.trim_suffix("/") if base else "127.0.0.1:7700"
	base = base if "://" in base else "ws://" + base
	var secret := token if token else OS.get_environment("DRAMATURG_TOKEN")
	_link = Socket.new(base + "/v1/connect", secret)
	_link.opened.connect(_say_hello)
	_link.received.connect(_take)
	_stream = Socket.new(base + "/v1/poses", secret)
	# A game that is running late would fall further behind if it read every frame.
	_stream.most = 8
	_stream.received.connect(_take_poses)
	# The link must be served while the game is paused.
	process_mode = Node.PROCESS_MODE_ALWAYS
	set_process(true)


func _exit_tree() -> void:
	_say({"leave": {}})
	_hang_up()


func _process(_delta: float) -> void:
	_link.poll()
	if not is_processing():
		return
	_stream.poll()
	var now := Time.get_ticks_msec()
	for command: Command in _schedule.overdue(now):
		command.ended.emit("OUTCOME_TIMEOUT", "")
	var command := _schedule.start(now)
	while command:
		command.ended.connect(_end.bind(weakref(command)))
		if command_started.get_connections().is_empty():
			command.fail("nothing in the game takes commands")
		command_started.emit(command)
		command = _schedule.start(now)
	if now >= _next_beat:
		_next_beat = now + 100
		_beat(now)


## Sends a signal to an agent, a group or "*". An argument is a bool, a number, a String, a Vector3
## or an Array of those. It says whether the signal was taken, and does not wait.
func send(to: String, signal_name: String, args := []) -> bool:
	var values: Variant = Values.encode(args, -1)
	return _is_sendable(values) and _submit({"signal": {"to": to, "name": signal_name, "args": values.list.items}})


## Sets an agent's variable, in the manner of send.
func set_variable(agent: String, variable: String, value: Variant) -> bool:
	var encoded: Variant = Values.encode(value)
	return _is_sendable(encoded) and _submit({"set": {"agent": agent, "variable": variable, "value": encoded}})


## Puts an agent somewhere, in metres. One that is lost is not sent again.
func set_pose(agent: String, transform: Transform3D) -> void:
	if transform.is_finite():
		_say({"input": {"pose": Values.to_pose(agent, transform)}})


## The agents whose poses are known.
func get_agents() -> Array:
	return _poses.keys()


func has_pose(agent: String) -> bool:
	return _poses.has(agent)


## Where an agent is now, in metres. It is carried on by its velocities for half a second at most.
func get_pose(agent: String) -> Transform3D:
	var pose: Dictionary = _poses.get(agent, {"time": 0})
	var seconds := 0.0 if _frame.paused else mini(Time.get_ticks_msec() - pose.time, MAX_EXTRAPOLATION_MS) / 1000.0
	return Values.to_transform(
		Values.advance(pose, ["location", "linearVelocity", "linearAcceleration"], seconds),
		Values.advance(pose, ["orientation", "angularVelocity", "angularAcceleration"], seconds)
	)


func _say(message: Dictionary) -> void:
	if _link:
		_link.send(Values.to_json(message))


func _say_hello() -> void:
	var hello := {"name": client_name, "kinds": Array(kinds), "groups": Array(groups)}
	hello.merge({"instance": _instance, "position": _position, "nextInput": _oldest})
	_say({"hello": hello})
	_sent = 0
	_flush()


func _hang_up() -> void:
	set_process(false)
	_link.close()
	_stream.close()


func _take(message: Dictionary) -> void:
	if message.has("welcome"):
		joined.emit(message.welcome.show)
	elif message.has("batch"):
		_take_batch(message.batch)
	elif message.has("ack"):
		var count := clampi(int(message.ack.number) - _oldest + 1, 0, _kept.size())
		_kept = _kept.slice(count)
		_oldest += count
		_sent = maxi(_sent - count, 0)
		_flush()
	elif message.has("refusal"):
		_refuse(message.refusal.reason)
	elif message.has("goodbye"):
		# After any other goodbye it keeps trying: a show that has ended may be run again.
		_link.close()
		if message.goodbye.reason in ["GOODBYE_REASON_REFUSED", "GOODBYE_REASON_REPLACED"]:
			_hang_up()
			_refuse(message.goodbye.text)


func _refuse(reason: String) -> void:
	push_warning("Dramaturg: " + reason)
	refused.emit(reason)


func _take_batch(batch: Dictionary) -> void:
	if _schedule.size() > MAX_QUEUED_COMMANDS:
		push_warning("Dramaturg: too many commands wait behind holds, so this client joins afresh")
		_schedule = Schedule.new()
		_position = ""
	if batch.previous != _position:
		_link.close()
		return
	_position = batch.position
	if batch.reset:
		_schedule = Schedule.new()
		reset.emit()
	for wire: Dictionary in batch.commands:
		_schedule.add(Command.new(wire))


func _take_poses(message: Dictionary) -> void:
	if not message.has("frame"):
		return
	var frame: Dictionary = message.frame
	var now := Time.get_ticks_msec()
	var epoch := int(frame.epoch)
	var is_newer: bool = epoch > _frame.epoch or (epoch == _frame.epoch and int(frame.number) > _frame.number)
	# After a long silence it may be another run, whose numbers start again.
	if not is_newer and now - _frame.time < FORGET_AFTER_MS:
		return
	if not is_newer or epoch != _frame.epoch:
		_names.clear()
	_frame = {"epoch": epoch, "number": int(frame.number), "time": now, "paused": frame.paused}
	for agent: String in frame.departed:
		_poses.erase(agent)
	for pose: Dictionary in frame.poses:
		pose.time = now
		_poses[pose.agent] = pose
		if pose.key:
			_names[int(pose.key)] = pose.agent
	_take_moves(frame.moved, now)


func _take_moves(moved: Array, now: int) -> void:
	var key := 0
	for at in range(0, moved.size(), 10):
		key += floori(moved[at] / 2.0)
		var pose: Dictionary = _poses.get(_names.get(key), {})
		pose.time = now
		pose.location = moved.slice(at + 1, at + 4)
		pose.linearVelocity = moved.slice(at + 4, at + 7)
		pose.orientation = [moved[at + 7] / 40.0, moved[at + 8] / 40.0, moved[at + 9] / 40.0]
		if int(moved[at]) & 1:
			pose.merge({"linearAcceleration": [], "angularVelocity": [], "angularAcceleration": []}, true)


func _beat(now: int) -> void:
	var waiting := _schedule.waiting()
	if waiting:
		_say({"alive": {"waiting": waiting.slice(0, 4096)}})
	# While the show is away, everything stays where it was. A skipped frame may have had an agent.
	if now - _frame.time > 1000 or now - _stream.skipped_at < FORGET_AFTER_MS:
		return
	for agent: String in _poses.keys():
		if now - _poses[agent].time > FORGET_AFTER_MS:
			_poses.erase(agent)
	for key: int in _names.keys():
		if not _poses.has(_names[key]):
			_names.erase(key)


func _end(outcome: String, reason: String, reference: WeakRef) -> void:
	var command: Command = reference.get_ref()
	if _schedule.end(command) and command.is_reported:
		_submit({"finish": {"command": command.id, "outcome": outcome, "reason": reason.left(4096)}})


func _is_sendable(encoded: Variant) -> bool:
	if encoded == null:
		push_error("Dramaturg: a script takes a bool, a finite number, a String, a Vector3 or an Array of those")
	return encoded != null


func _submit(input: Dictionary) -> bool:
	input.number = _oldest + _kept.size()
	var json := Values.to_json({"input": input})
	if json.to_utf8_buffer().size() > MAX_MESSAGE_BYTES:
		push_error("Dramaturg: an input has at most %d bytes" % MAX_MESSAGE_BYTES)
		return false
	if _kept.size() >= MAX_KEPT and not input.has("finish"):
		push_error("Dramaturg: %d inputs are already waiting for the show" % MAX_KEPT)
		return false
	_kept.append(json)
	_flush()
	return true


func _flush() -> void:
	var letters := 0
	for at in _sent:
		letters += _kept[at].length()
	while _link and _sent < mini(_kept.size(), MAX_SENT) and letters < MAX_SENT_LETTERS:
		_link.send(_kept[_sent])
		letters += _kept[_sent].length()
		_sent += 1
