"""From a source file, or a project's `compile_commands.json`, to IR. Nothing is written outside a scratch folder.

Start at `plan.compilation_of` for one file and `plan.plan` for many.
"""
