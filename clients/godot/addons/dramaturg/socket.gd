extends RefCounted
## A WebSocket of JSON messages, which is opened again whenever it closes or goes silent.

signal opened
signal received(message: Dictionary)

## The show speaks at least once a second.
const SILENCE_MS := 5000
const BUFFER_BYTES := 8 << 20

## Only so many of the latest messages are read at each poll, if this is above 0.
var most := 0
## When one was last passed over.
var skipped_at := 0

var _url: String
var _token: String
var _peer: WebSocketPeer
var _is_open := false
## When to give this socket up, or to open the next.
var _deadline := 0


func _init(url: String, token: String) -> void:
	_url = url
	_token = token


func poll() -> void:
	var now := Time.get_ticks_msec()
	if _peer == null:
		if now >= _deadline:
			_open()
		return
	var peer := _peer
	peer.poll()
	if not _is_open and peer.get_ready_state() == WebSocketPeer.STATE_OPEN:
		_is_open = true
		opened.emit()
	while peer == _peer and peer.get_available_packet_count() > 0:
		_deadline = now + SILENCE_MS
		var packet := peer.get_packet()
		if most > 0 and peer.get_available_packet_count() >= most:
			skipped_at = now
			continue
		var message: Variant = JSON.parse_string(packet.get_string_from_utf8())
		if message is Dictionary:
			received.emit(message)
	if peer == _peer and (peer.get_ready_state() == WebSocketPeer.STATE_CLOSED or now > _deadline):
		close()


## It is lost if the socket is not open.
func send(json: String) -> void:
	if _is_open and _peer.get_ready_state() == WebSocketPeer.STATE_OPEN:
		_peer.send_text(json)


## The next poll after a short wait opens another. The wait is random, so that a room of clients
## does not come back as one.
func close() -> void:
	if _peer != null:
		_peer.close()
		_peer.poll()
	_peer = null
	_is_open = false
	_deadline = Time.get_ticks_msec() + randi_range(100, 300)


func _open() -> void:
	_peer = WebSocketPeer.new()
	_peer.inbound_buffer_size = BUFFER_BYTES
	_peer.outbound_buffer_size = BUFFER_BYTES
	if _token:
		_peer.handshake_headers = ["Authorization: Bearer " + _token]
	_deadline = Time.get_ticks_msec() + SILENCE_MS
	if _peer.connect_to_url(_url) != OK:
		close()
