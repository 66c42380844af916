--- !AnalysisFPCommute
Pass:            loop-vectorize
Name:            CantReorderFPOps
DebugLoc:        { File: grid.c, Line: 29, Column: 11 }
Function:        total_weight
Args:
  - String:          'loop not vectorized: cannot prove it is safe to reorder floating-point operations'
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: grid.c, Line: 28, Column: 3 }
Function:        total_weight
Args:
  - String:          loop not vectorized
...
--- !Passed
Pass:            loop-vectorize
Name:            Vectorized
DebugLoc:        { File: grid.c, Line: 34, Column: 3 }
Function:        axpy
Args:
  - String:          'vectorized '
  - String:          ''
  - String:          'loop (vectorization width: '
  - VectorizationFactor: '2'
  - String:          ', interleaved count: '
  - InterleaveCount: '2'
  - String:          ')'
...
