"""The picture that comes with `/mood`, and the drawing tools that `/top` shares."""

from concurrent.futures import ThreadPoolExecutor

# Only one, because the allocator keeps about 10 MiB for each thread that has ever drawn.
DRAWING_THREAD = ThreadPoolExecutor(1, "mood_card")
