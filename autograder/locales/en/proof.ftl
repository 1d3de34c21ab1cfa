proof-stub = Your chain goes between the quotation marks: first expression = next = ... = last
proof-complete = The proof is complete: every step is true, and none leans on the claim.
proof-progress = The sound part of your chain earns part of the points.
proof-undecided = A step could not be decided, so a person needs to look. Simpler expressions may settle it.
proof-no-steps = That is a single expression, with no step.
proof-format = Write one chain of equal expressions from { $start } to { $end }, joined by `=`, with no words or arrows.
proof-remarks = Remarks beside the chain, such as `{ $remark }`, were skipped. Only the chain counts, so you can leave them out.
proof-unreadable-line = This is expression { $number } of your chain.
proof-false-step = Step { $number } is the first false one: { $before } is not equal to { $after }.
proof-gap = Step { $number }, from { $before } to { $after }, is true but not justified: a step is missing here.
proof-gap-advice = Write out the definition, and show at least one form that lies between the two sides. Adding 0 or multiplying by 1 does not count unless you go on to use it.
proof-gap-advice-definition = Transform the expression until the definition can be seen in it, and only then put the function's name.
proof-gap-advice-derivative = Write out the definition, and show what the rules of differentiation give before you rearrange it.
proof-gap-advice-rules = Only the definitions and the rules named in the task may be used. Write out the definition, and go on from there by algebra.
proof-wrong-end = Your chain ends at { $last }, but it must end at { $goal }.
proof-wrong-start = Your chain starts at { $first }, but it must lead from { $start } to { $end }, or the other way.

## Beside a step of the chain

proof-note-counterexample = At { $point } this is { $after }, but the expression before it is { $before }.
proof-note-values = This is { $after }, but the expression before it is { $before }.
proof-note-slightly = This is close to the expression before it, but not equal.
proof-unreal = At { $point } one side of this step has no real value.
proof-note-claim = This step is the claim itself, or uses it.
proof-note-unexplained = This does not follow directly from the definitions and the allowed rules.
proof-note-undecided = This step could not be decided.
