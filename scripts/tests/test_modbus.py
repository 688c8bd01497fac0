"""Modbus TCP through the binary, against the server of pymodbus, and with tshark's dissector."""

import subprocess
import sys

from pymodbus.client import ModbusTcpClient

from prompter import prompter
from rig import Process, free_port, until

SERVER = """
import sys
from pymodbus.server import StartTcpServer
from pymodbus.simulator import DataType, SimData, SimDevice

def note(is_sending, packet):
    if not is_sending:
        print("000000", packet.hex(" "), file=sys.stderr, flush=True)
    return packet

bits = lambda some: [SimData(0, values=some + [False] * (16 - len(some)), datatype=DataType.BITS)]
words = lambda values: [SimData(0, values=values, datatype=DataType.REGISTERS)]
tables = (bits([]), bits([False, True]), words([0] * 8), words([0, 0, 65535]))
address = ("127.0.0.1", int(sys.argv[1]))
StartTcpServer(SimDevice(7, simdata=tables), address=address, trace_packet=note)
"""

PARTS = """
  <output name="door" coil="3"/>
  <output name="fog" coil="4"/>
  <output name="speed" register="1" signed="y"/>
  <output name="absent" register="999"/>
  <input coil="9" type="event" when="1" to="P" signal="NONE"/>
  <input coil="10" type="event" to="P" signal="ONE"/>
  <input discrete="1" to="P" signal="ONE"/>
  <input register="5" to="P" signal="ONE"/>
  <input analog="2" signed="y" to="P" signal="ONE"/>"""


def test_relays_and_registers_across_a_restart_of_the_board(tmp_path):
    port = free_port()
    device = f'<device name="io" protocol="modbus" host="127.0.0.1:{port}" id="7">{PARTS}</device>'

    def state():
        with ModbusTcpClient("127.0.0.1", port=port) as client:
            door, fog = client.read_coils(3, count=2, device_id=7).bits[:2]
            return door, fog, client.read_holding_registers(1, device_id=7).registers[0]

    with (
        Process(tmp_path, port, [sys.executable, "-c", SERVER, str(port)]) as board,
        prompter(tmp_path, device) as show,
    ):
        show.expect("one -1")
        with ModbusTcpClient("127.0.0.1", port=port) as client:
            client.write_coil(9, True, device_id=7)
            client.write_register(5, 40000, device_id=7)
        show.expect("one 40000")
        show.expect("none")
        assert sorted(show.logged("one")) == ["one -1", "one 0", "one 40000", "one true"]

        assert [show.do(f"io {it}") for it in ("door on", "speed set -2")] == ["ok", "ok"]
        assert show.do("io absent set 1") == "failed"
        assert "does not have that address" in show.said()
        show.send("SFX", "io fog pulse 10m")
        until(lambda: state() == (True, True, 65534), "the pulse")

        board.restart()
        show.expect("+io", 2)
        until(lambda: state() == (True, False, 65534), "the states, and no pulse")
        assert show.stop() == 0
        assert state() == (False, False, 65534)

    packets = "\n".join(line for line in board.said().splitlines() if line.startswith("000000"))
    capture = subprocess.check_output(
        ["text2pcap", "-q", "-T", "40000,502", "-", "-"], input=packets.encode()
    )
    fields = ["mbtcp.unit_id", "modbus.func_code", "modbus.reference_num", "_ws.malformed"]
    tshark = ["tshark", "-r", "-", "-T", "fields", *(f"-e{field}" for field in fields)]
    rows = subprocess.check_output(tshark, input=capture).decode().splitlines()
    seen = {tuple(row.split("\t")) for row in rows}
    asked = [("1", "9"), ("2", "1"), ("3", "5"), ("4", "2"), ("5", "3"), ("6", "999")]
    assert {("7", *it, "") for it in asked} <= seen
    assert not any(row[-1] for row in seen)
