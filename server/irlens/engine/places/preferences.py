"""What makes one reading of an address likelier than another. Each is a penalty, and the lowest total wins.

They only rank. A reading that contradicts the IR's types, or is not at the address, is `OUT` whatever else it has.
"""

OUT = 100.0

# What a total means.
TIE = 0.004  # readings that lie closer than this are all candidates
GOOD = 3.0  # below this, nothing is gained by looking further
DOUBTFUL_ADDRESS = 9.0  # from this on, a pointer is not written as the object's address
DOUBTFUL_VALUE = 12.0  # from this on, the object does not name what was loaded from it
FAR_BEHIND = 10.0  # a path into a merge that fits this much worse than another is left out
WRONG = 28.0  # from this on, the object is not named

# How the pointer's type is known. A variable of the instruction's own frame costs nothing.
NO_LONGER_CURRENT = 0.5
BY_ITS_PLACE = 0.6  # it was loaded from there, or a function returned it
EACH_FRAME_OUT, ANY_FRAME_OUT = 0.7, 1.0
BY_A_RANGE_FOR = 1.1  # the reference that the compiler makes to the container
BY_SIGNATURE = 1.2
SEEN_ON_THE_WAY = 1.2  # every path here saw the pointer with this type
SEEN_LONG_AGO = 0.5  # the most that is added to that
SEEN_IN_AN_ACCESS = 0.1  # and not in a variable
THROUGH_A_MERGE = 1.3
BY_WHERE_IT_GOES = 2.0
SEEN_FURTHER_ON = 2.2
BY_ALIAS_TAGS = 2.5
IN_ANOTHER_CALL = 3.5
FROM_AN_UNSURE_PLACE = 4.0
BY_A_CAST = 5.0
SEEN_ON_ANOTHER_PATH = 7.0
LOOKALIKE = 1.0  # it may be another instance of the right template

# The way from the root to the address.
EACH_STEP = 0.01
NOT_THE_OPERAND = 0.25  # the root is not the pointer that the instruction starts from
FAR_ALONG = 0.5  # `first[193]` is more likely the member that follows the array `first`
ROUNDABOUT = 1.0  # `end[i-n]` for `begin[i]`
ITS_OWN_VARIABLE = 1.5  # the variable that takes an address says little of what lies there
PAST_THE_POINTEE = 8.0  # `p[1].x` is rarer than a pointer to something larger than its type says
PAST_THE_POINTEE_BY_TAG = 0.5  # in place of that, where an alias tag finds its struct just there
PAST_THE_REFERENCE = 8.5  # `(&x)[2]` is legal, but any other reading is likelier

# Subscripts. The smaller their constants, the likelier that they were written so.
EACH_UNIT_OF_OFFSET, ANY_SMALL_OFFSET = 0.05, 0.4
VARYING_SUBSCRIPT = 0.1
SCALED_SUBSCRIPT = 0.2  # `a[6*k+l]` is rarer than `b[k][l]`
LARGE_OFFSET = 1.5
SCALED_SUBSTRING = 2.5
FAR_OUTSIDE = 9.0  # `a[i+40]` in an array of 8
UNKNOWN_SUBSCRIPTS = 9.0
OUT_OF_RANGE = 12.0  # it loses to any reading in range, and is kept so that the fault can be reported

# Against the `getelementptr`'s types and the pointer's uses.
TARGET_BESIDE_ACCESS = 0.05  # the share of `OTHER_TYPE` that counts where an access says more
INSIDE_ITS_TYPE = 0.2
EARLIER_STRUCT_MISSED = 0.3
CHOSEN_DIMENSION = 1.0
OTHER_TYPE = 2.0
LAST_STRUCT_MISSED = 3.0
BORNE_OUT = 4.5  # the most that may speak against a far-fetched path

# Against the access.
OTHER_POINTEE = 0.4
SCALAR_IN_A_COPY = 0.5
SOME_BIT_FIELD = 0.5
FIRST_OF_A_COPY = 1.0
WIDER_REAL = 1.0
WHOLE_AS_A_SCALAR = 2.5
OTHER_STRUCT_POINTED_TO = 3.5
MOVED_AS_AN_INTEGER = 4.0
OTHER_KIND = 9.0
FIRST_OF_SEVERAL = 10.0
PART_OF_IT = 14.0
UNKNOWN_SIZE = 20.0
AGAINST_THE_TAG = 20.0  # a cast may have made it so
MISALIGNED = 30.0
