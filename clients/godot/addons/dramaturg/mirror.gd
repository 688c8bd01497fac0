class_name DramaturgMirror
extends Node3D
## Keeps a child node for each agent that the script makes a peer for, and tells the show what they touch.
##
## A child that is there from the start, and has an agent's name, is that agent's peer too. If it is
## a RigidBody3D or a CharacterBody3D, the game owns the pose and the show follows.

## A command that the mirror does not know. Finish it or fail it. With no listener, it fails.
signal command_started(command: Command)
signal peer_made(agent: String, node: Node3D)

const Client := preload("client.gd")
const Command := preload("command.gd")
const Wardrobe := preload("wardrobe.gd")

## The seconds in which a node closes 63% of the gap to its agent.
const EASE := 0.05
## A gap of more metres than this is a jump that was meant.
const CUT := 1.5
const POSES_A_SECOND := 30.0

@export var client: Client
## A PackedScene for each name that "set character" may give. These come before the folder's files.
@export var scenes := {}
## Where assets.json and the models are.
@export_dir var folder := "res://"
## Gives each model that has no collision shape an area of its own size.
@export var fit_areas := false

var _wardrobe: Wardrobe
## What commands have said of each peer or group: is_group, is_added, is_shown, asset and clip.
var _parts := {}
## By agent.
var _nodes := {}
## The children that were there from the start, by agent.
var _residents := {}
## How many shapes of two things meet, by the agent and the other's name.
var _contacts := {}
var _reported := {}
var _until_report := 0.0


func _ready() -> void:
	_wardrobe = Wardrobe.new(folder, scenes)
	client.command_started.connect(_obey)
	client.reset.connect(_clear)
	for child in get_children():
		if child is Node3D:
			_residents[String(child.name)] = child
			_listen(child.name, child)


## The node that stands for an agent, or null.
func get_peer(agent: String) -> Node3D:
	return _residents.get(agent, _nodes.get(agent))


func _process(delta: float) -> void:
	var living := {}
	for agent: String in client.get_agents():
		var part: Dictionary = _part_of(agent)
		if part and not _residents.has(agent):
			living[agent] = true
			_mirror(agent, part, delta)
	for agent: String in _nodes.keys():
		if not living.has(agent):
			_nodes[agent].queue_free()
			_nodes.erase(agent)

	_until_report -= delta
	for agent: String in _residents:
		if not client.has_pose(agent) or not is_instance_valid(_residents[agent]):
			continue
		var node: Node3D = _residents[agent]
		if not (node is RigidBody3D or node is CharacterBody3D):
			_follow(node, agent, delta)
		elif _until_report <= 0 and _reported.get(agent) != node.transform:
			_reported[agent] = node.transform
			client.set_pose(agent, node.transform)
	if _until_report <= 0:
		_until_report = 1 / POSES_A_SECOND


func _part_of(agent: String) -> Dictionary:
	var group: Dictionary = _parts.get(agent.rstrip("0123456789"), {})
	return _parts.get(agent, group if group.get("is_group") else {})


func _mirror(agent: String, part: Dictionary, delta: float) -> void:
	var node: Node3D = _nodes.get(agent)
	if node and node.get_meta("asset") != part.asset:
		node.name = "Replaced"
		node.queue_free()
		node = null
	if node == null:
		node = _make(agent, part)
	_follow(node, agent, delta)
	node.visible = part.is_added and part.is_shown
	# A disabled node is out of the physics too.
	node.process_mode = Node.PROCESS_MODE_INHERIT if node.visible else Node.PROCESS_MODE_DISABLED


func _make(agent: String, part: Dictionary) -> Node3D:
	var node := Node3D.new()
	node.name = agent
	node.transform = client.get_pose(agent)
	node.set_meta("asset", part.asset)
	var model := _wardrobe.instantiate(part.asset)
	model = model if model else Wardrobe.stand_in(agent)
	node.add_child(model)
	add_child(node)
	if fit_areas and node.find_children("*", "CollisionObject3D", true, false).is_empty():
		model.add_child(Wardrobe.area_round(model))
	_nodes[agent] = node
	_listen(agent, node)
	_animate(node, part, true)
	peer_made.emit(agent, node)
	return node


func _follow(node: Node3D, agent: String, delta: float) -> void:
	var pose := client.get_pose(agent).scaled_local(node.scale)
	var is_cut := node.position.distance_to(pose.origin) > CUT
	node.transform = pose if is_cut else node.transform.interpolate_with(pose, 1 - exp(-delta / EASE))


func _clear() -> void:
	_parts.clear()
	_reported.clear()


func _obey(command: Command) -> void:
	match Array(command.words) if command.kind == "gfx" else null:
		[]:
			command.finish()
		["system", "make", var peer, "as", var role] when role in ["character", "group", "prop"]:
			_parts[peer] = {"is_group": role == "group", "is_added": role == "prop", "is_shown": role == "prop", "asset": ""}
			command.finish()
		["system", "destroy", var peer] when _parts.has(peer):
			_parts.erase(peer)
			command.finish()
		["world", var verb, "agent", var peer] when verb in ["add", "remove"] and _parts.has(peer):
			_parts[peer].is_added = verb == "add"
			command.finish()
		["world", var verb, var peer] when verb in ["show", "hide"] and _parts.has(peer):
			_parts[peer].is_shown = verb == "show"
			if _residents.has(peer):
				_residents[peer].visible = verb == "show"
			command.finish()
		[var peer, "set", "character", var asset] when _parts.has(peer):
			_dress(peer, asset, command)
		[var peer, var verb, var clip] when verb in ["play", "loop"] and _parts.has(peer):
			_play(peer, {"name": clip, "is_loop": verb == "loop"}, command)
		[var peer, "stop"] when _parts.has(peer):
			_play(peer, {}, command)
		_:
			if command_started.get_connections().is_empty():
				command.fail("the game has no such command")
			command_started.emit(command)


func _dress(peer: String, asset: String, command: Command) -> void:
	_parts[peer].merge({"asset": asset, "clip": {}}, true)
	var model := _wardrobe.instantiate(asset)
	if model:
		model.free()
	if model or _residents.has(peer):
		command.finish()
	else:
		push_warning("Dramaturg: there is no scene or model named " + asset)
		command.fail("there is no scene or model named " + asset)


func _play(peer: String, clip: Dictionary, command: Command) -> void:
	var part: Dictionary = _parts[peer]
	var seconds := _length(peer, clip.name) if clip else 0.0
	if seconds < 0:
		command.fail("%s has no clip named %s" % [peer, clip.name])
		return
	part.clip = clip
	for agent: String in _nodes.keys() + _residents.keys():
		if is_same(_part_of(agent), part):
			_animate(get_peer(agent), part, false)
	if clip and not clip.is_loop:
		await get_tree().create_timer(seconds).timeout
	command.finish()


## Of a clip, in seconds; below 0 if there is none. The peer may have no node yet.
func _length(peer: String, clip: String) -> float:
	var model: Node3D = _residents[peer] if _residents.has(peer) else _wardrobe.instantiate(_parts[peer].asset)
	var player := _player(model) if model else null
	var seconds := player.get_animation(clip).length if player and player.has_animation(clip) else -1.0
	if model and not _residents.has(peer):
		model.free()
	return seconds


func _player(node: Node3D) -> AnimationPlayer:
	var players := node.find_children("*", "AnimationPlayer", true, false)
	return players[0] if players else null


func _animate(node: Node3D, part: Dictionary, is_new: bool) -> void:
	var usual := {"name": _wardrobe.entry(part.asset).get("animation", ""), "is_loop": true}
	var clip: Dictionary = part.clip if part.get("clip") else usual
	var player := _player(node)
	if player and player.has_animation(clip.name):
		var animation := player.get_animation(clip.name)
		animation.loop_mode = Animation.LOOP_LINEAR if clip.is_loop else Animation.LOOP_NONE
		player.play(clip.name)
		# Members of a group are out of step.
		player.seek(randf() * animation.length if clip.is_loop and part.is_group else 0.0)
	elif player and not is_new:
		player.stop()


func _listen(agent: String, node: Node3D) -> void:
	node.set_meta("agent", agent)
	for part: Node in [node] + node.find_children("*", "CollisionObject3D", true, false):
		if part is RigidBody3D:
			part.contact_monitor = true
			part.max_contacts_reported = maxi(part.max_contacts_reported, 8)
		if part is RigidBody3D or part is Area3D:
			part.body_entered.connect(_touch.bind(agent, 1))
			part.body_exited.connect(_touch.bind(agent, -1))
		if part is Area3D:
			part.area_entered.connect(_touch.bind(agent, 1))
			part.area_exited.connect(_touch.bind(agent, -1))


func _touch(other: Node, agent: String, change: int) -> void:
	var peer := other
	while peer and not (peer.has_meta("agent") and client.has_pose(peer.get_meta("agent"))):
		peer = peer.get_parent()
	# What it was called when they met is what it is called when they part, even if it has died.
	if change > 0:
		other.set_meta("known_as", peer.get_meta("agent") if peer else String(other.name))
	var pair := [agent, other.get_meta("known_as", "")]
	if pair[0] == pair[1] or not client.has_pose(agent):
		_contacts.erase(pair)
		return
	var count: int = _contacts.get(pair, 0) + change
	if count > 0:
		_contacts[pair] = count
		if count == 1 and change > 0:
			client.send(agent, "TOUCH", [pair[1]])
	elif _contacts.erase(pair):
		client.send(agent, "UNTOUCH", [pair[1]])
