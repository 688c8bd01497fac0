extends RefCounted
## The order in which holds let commands start.

const Command := preload("command.gd")

var _queue: Array[Command] = []
## Each running command's deadline, in milliseconds.
var _running := {}
## The agents that have a running command that holds.
var _held := {}
## Commands before this place in the queue were held when they were last seen.
var _scanned := 0
## While an <init> command holds, only so many at the front of the queue, which came before it, may start.
var _barrier := -1


func add(command: Command) -> void:
	_queue.append(command)


func size() -> int:
	return _queue.size()


## Starts the first command that may start, if there is one.
func start(now: int) -> Command:
	while _scanned < (_queue.size() if _barrier < 0 else _barrier):
		var command := _queue[_scanned]
		var holds_all := command.is_init and command.hold
		if _held.has(command.agent):
			if holds_all:
				break
			_scanned += 1
			continue
		_queue.remove_at(_scanned)
		_running[command] = now + command.timeout * 1000
		if command.hold:
			_held[command.agent] = true
		if holds_all:
			_barrier = _scanned
		elif _barrier > 0:
			_barrier -= 1
		return command
	return null


## Says whether it was running.
func end(command: Command) -> bool:
	if not _running.erase(command):
		return false
	if command.hold:
		_held.erase(command.agent)
		_scanned = 0
		if command.is_init:
			_barrier = -1
	return true


func overdue(now: int) -> Array:
	return _running.keys().filter(func(command: Command) -> bool: return _running[command] <= now)


## The ids of the commands that the script waits for, and that wait behind others.
func waiting() -> Array:
	var ids := []
	for command in _queue:
		if command.is_reported:
			ids.append(command.id)
	return ids
