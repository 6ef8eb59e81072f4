"""The bounds on a table. docs/protocol.md states each of them."""

NAME = 200
NOTE = 4_000
POST = 20_000
AMOUNT = 1_000_000
DICE_IN_A_ROLL = 200
REPEATED_ROLLS = 20  # as in 6#3d6
DICE_BRACKETS = 10  # one inside another
DICE_TOTAL = 1_000_000_000
OPEN_REQUESTS = 20  # for rolls
CHARACTERS = 500
SEATS = 100
SCENES = 100
SCENERY = 200  # pieces in one scene
METRES = 10_000  # from the middle of a scene's map, along either axis
EFFECTS = 100  # on one character; conditions have the same bound
OPEN_CONTESTS = 20  # from one seat
PROPOSALS = 10  # from one seat
MINUTES = 10 * 366 * 24 * 60
TURN_WAIT_HOURS = 366 * 24
REACH = 5_000  # entries that one amendment may go back
EDITS = 100  # in one amendment
SEED_REVEALS = 1_000  # in one session
PACK_BYTES = 256 * 1024
PACKS = 50
LIBRARY_NPCS = 300
LIBRARY_BYTES = 512 * 1024  # so that a whole library fits in one message
