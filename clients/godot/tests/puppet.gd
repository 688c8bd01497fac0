extends SceneTree
## A game for the tests. It prints what happens in it as JSON lines, and does as the show tells it.

const Client := preload("res://addons/dramaturg/client.gd")
const Command := preload("res://addons/dramaturg/command.gd")
const Mirror := preload("res://addons/dramaturg/mirror.gd")

var client := Client.new()
var mirror := Mirror.new()
var slow: Array[Command] = []
var next_report := 0


func _initialize() -> void:
	mirror.client = client
	mirror.folder = OS.get_cmdline_user_args()[0]
	mirror.fit_areas = "areas" in OS.get_cmdline_user_args()
	client.joined.connect(func(show: String) -> void: say({"joined": show}))
	client.reset.connect(func() -> void: say({"reset": true}))
	client.refused.connect(func(reason: String) -> void: say({"refused": reason}))
	client.command_started.connect(func(command: Command) -> void: say({"started": command.text}))
	mirror.command_started.connect(obey)
	if mirror.fit_areas:
		mirror.add_child(solid(RigidBody3D.new(), "Ball", Vector3(20, 2, 0), Vector3.ONE * 0.2))
		root.add_child(solid(StaticBody3D.new(), "floor", Vector3(20, -0.5, 0), Vector3(4, 1, 4)))
	root.add_child(client)
	root.add_child(mirror)


func solid(body: PhysicsBody3D, label: String, place: Vector3, size: Vector3) -> PhysicsBody3D:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	body.add_child(shape)
	body.name = label
	body.position = place
	body.process_mode = Node.PROCESS_MODE_DISABLED if body is RigidBody3D else Node.PROCESS_MODE_INHERIT
	return body


func say(event: Dictionary) -> void:
	print(JSON.stringify(event))


func obey(command: Command) -> void:
	match Array(command.words):
		["slow", ..]:
			slow.append(command)
			return
		["release"]:
			slow.pop_front().finish()
		["drop"]:
			mirror.get_peer("Ball").process_mode = Node.PROCESS_MODE_INHERIT
		["echo", var word]:
			client.send("Game", "ECHO", [[word + "\v\u0001\\v", 0.1, true, Vector3(1, 2, 3)]])
		["count", var number]:
			client.send("Game", "COUNTED", [int(number)])
		["stray"]:
			client.send("Nobody", "HELLO")
	command.finish()


func _process(_delta: float) -> bool:
	if Time.get_ticks_msec() >= next_report:
		next_report = Time.get_ticks_msec() + 200
		var peers := {}
		for node: Node3D in mirror.get_children():
			if not node.is_queued_for_deletion() and not String(node.name).begins_with("Fish1"):
				peers[node.name] = describe(node)
		say({"peers": peers, "count": mirror.get_child_count()})
	return false


func describe(node: Node3D) -> Dictionary:
	var players := node.find_children("*", "AnimationPlayer", true, false)
	var labels := node.find_children("*", "Label3D", true, false)
	return {
		"at": [node.position.x, node.position.y, node.position.z],
		"ahead": [node.basis.z.x, node.basis.z.y, node.basis.z.z],
		"visible": node.visible,
		"clip": players[0].current_animation if players else "",
		"label": labels[0].text if labels else "",
	}
