"""How long an Ogg/Opus file plays, without a decoder: each packet's first bytes say how much it holds."""

from collections.abc import Iterator

PAGE_HEADER_BYTES = 27
FULL_SEGMENT = 255
# By the packet's configuration number (RFC 6716, section 3.1): SILK, hybrid, then CELT.
FRAME_MILLISECONDS = (10, 20, 40, 60) * 3 + (10, 20) * 2 + (2.5, 5, 10, 20) * 4


def opus_seconds(content: bytes) -> float | None:
    """None when it is something else."""
    packets = _packet_starts(content)
    try:
        if next(packets, b"") != b"OpusHead" or next(packets, b"") != b"OpusTags":
            return None
        return sum(_milliseconds(packet) for packet in packets if packet) / 1000
    except (ValueError, IndexError):
        return None


def _milliseconds(packet: bytes) -> float:
    packing = packet[0] & 0b11
    frames = packet[1] & 0b111111 if packing == 3 else (1, 2, 2)[packing]
    return FRAME_MILLISECONDS[packet[0] >> 3] * frames


def _packet_starts(content: bytes) -> Iterator[bytes]:
    position, continues = 0, False
    while position < len(content):
        # A decoder would skip to the next page, or play a second stream, and so hear more than we count.
        if not content.startswith(b"OggS", position) or (position and content[position + 5] & 0b10):
            raise ValueError("not one whole Ogg stream")
        table = position + PAGE_HEADER_BYTES
        position = table + content[table - 1]
        for size in content[table:position]:
            if not continues:
                yield content[position : position + min(size, 8)]
            position += size
            continues = size == FULL_SEGMENT
