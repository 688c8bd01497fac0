extends RefCounted
## Godot's values and transforms as a script's. A script's lengths are mm, and Godot's are metres.

const MAX_DEPTH := 32


## Null if a script could not take it.
static func encode(value: Variant, depth := 0) -> Variant:
	if value is bool:
		return {"bool": value}
	if (value is int or value is float) and is_finite(value):
		return {"number": value}
	if value is String or value is StringName:
		return {"text": String(value)}
	if value is Vector3 and value.is_finite():
		return {"vector": {"x": value.x, "y": value.y, "z": value.z}}
	if value is Array and depth < MAX_DEPTH:
		var items: Array = Array(value).map(func(item: Variant) -> Variant: return encode(item, depth + 1))
		return null if items.has(null) else {"list": {"items": items}}
	return null


## Godot leaves most control characters as they are, and writes one as \v. JSON allows neither.
static func to_json(message: Dictionary) -> String:
	var json := JSON.stringify(message, "", false, true).replace("\\\\", "\\u005c").replace("\\v", "\\u000b")
	for code in range(1, 32):
		json = json.replace(char(code), "\\u%04x" % code)
	return json


## One of a pose's vectors after some seconds, given the names of it and of its two derivatives.
static func advance(pose: Dictionary, parts: Array, seconds: float) -> Vector3:
	var sum := Vector3.ZERO
	var factors := [1.0, seconds, seconds * seconds / 2]
	for at in 3:
		var numbers: Array = pose.get(parts[at], [])
		if numbers:
			sum += Vector3(numbers[0], numbers[1], numbers[2]) * factors[at]
	return sum


## Both have +Y up, and turn by yaw, then pitch, then roll.
static func to_transform(location: Vector3, angles: Vector3) -> Transform3D:
	return Transform3D(Basis.from_euler(Vector3(angles.y, angles.x, angles.z) * PI / 180), location / 1000)


static func to_pose(agent: String, transform: Transform3D) -> Dictionary:
	var place := transform.origin * 1000
	var angles := transform.basis.orthonormalized().get_euler() * 180 / PI
	return {"agent": agent, "location": [place.x, place.y, place.z], "orientation": [angles.y, angles.x, angles.z]}
