extends Node3D
## Shows a running show's peers: godot --path clients/godot -- SHOW_FOLDER


func _enter_tree() -> void:
	for folder in OS.get_cmdline_user_args():
		$Mirror.folder = folder if folder.is_absolute_path() else OS.get_environment("PWD").path_join(folder)


func _ready() -> void:
	$Client.joined.connect(func(show_name: String) -> void: print("Joined ", show_name))
	# What else the script asks for, such as a HUD, is for a real game to do.
	$Mirror.command_started.connect(func(command: RefCounted) -> void: command.finish())
