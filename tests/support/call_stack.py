"""Room for deep calls.

CPython keeps a thread's frames in blocks of 16 kB. It asks the system for a block whenever a call
does not fit, and gives the block back when that call returns. pytest's frames and Django's together
fill several blocks, and crossing their edges would take a fifth of the time of a test of pages.
"""


def with_roomy_stack(function, /, *args, **kwargs):
    """Call the function with one block that is large enough for all of its frames."""
    return function(*args, **kwargs)


# A block's size is a power of two. A frame of just over 256 kB therefore gets a block of 512 kB,
# and leaves the rest of it to the calls that follow.
with_roomy_stack.__code__ = with_roomy_stack.__code__.replace(co_stacksize=33_000)
