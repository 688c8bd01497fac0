extends RefCounted
## Finds the scene that an asset's name stands for.

var _folder: String
## The folder's assets.json, which is the stage's too.
var _table := {}
var _scenes: Dictionary


func _init(folder: String, scenes: Dictionary) -> void:
	_folder = folder
	_scenes = scenes.duplicate()
	var path := folder.path_join("assets.json")
	if not FileAccess.file_exists(path):
		return
	var json := JSON.new()
	if json.parse(FileAccess.get_file_as_string(path)) == OK and json.data is Dictionary:
		_table = json.data
	else:
		push_error("Dramaturg: %s:%d: this is no asset table. %s" % [path, json.get_error_line() + 1, json.get_error_message()])


## Its row of the table, which has a file at least.
func entry(asset: String) -> Dictionary:
	var found: Variant = _table.get(asset, asset)
	return found if found is Dictionary and found.get("file") is String else {"file": str(found)}


## Null if there is no such thing.
func instantiate(asset: String) -> Node3D:
	if not _scenes.has(asset):
		_scenes[asset] = _load(entry(asset).file)
	var node: Node = _scenes[asset].instantiate() if _scenes[asset] is PackedScene else null
	if node is Node3D:
		node.scale *= entry(asset).get("scale", 1.0)
		node.rotation_degrees.y += entry(asset).get("turn", 0.0)
		return node
	if node:
		node.free()
	return null


## A box with a name over it.
static func stand_in(text: String) -> Node3D:
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.mesh.size = Vector3.ONE * 0.4
	var label := Label3D.new()
	label.text = text
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.position.y = 0.35
	box.add_child(label)
	return box


## An area the size of a model's meshes.
static func area_round(model: Node3D) -> Area3D:
	var bounds := AABB()
	for mesh: Node in [model] + model.find_children("*", "MeshInstance3D", true, false):
		if mesh is MeshInstance3D:
			var box: AABB = model.global_transform.affine_inverse() * mesh.global_transform * mesh.get_aabb()
			bounds = bounds.merge(box) if bounds.has_surface() else box
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = bounds.size
	shape.position = bounds.get_center()
	var area := Area3D.new()
	area.add_child(shape)
	return area


func _load(file: String) -> PackedScene:
	# A name may be a visitor's text, so it cannot lead out of the folder.
	if ".." in file.replace("\\", "/").split("/") or ":" in file:
		return null
	var path := _folder.path_join(file)
	if ResourceLoader.exists(path, "PackedScene"):
		return load(path) as PackedScene
	if not FileAccess.file_exists(path) or path.get_extension().to_lower() not in ["glb", "gltf"]:
		return null
	# The editor has not imported it, as when it is in the show's own folder.
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	if document.append_from_file(path, state) != OK:
		return null
	var root := document.generate_scene(state)
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene
