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
proof-gap-advice-algebra = Show at least one form that lies between the two sides. Adding 0 or multiplying by 1 does not count unless you go on to use it.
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
proof-note-entry = At { $point }, entry { $entry } of this is { $after }, but that of the expression before it is { $before }.
proof-note-shape = This has the shape { $after }, but the expression before it has the shape { $before }.

## Why a step is false, and why a proof is none

proof-law-log-sum = The logarithm of a sum cannot be split up, as was done with { $part }. The law is ln(a·b) = ln a + ln b.
proof-law-log-product = In { $part } a law of the logarithm went wrong. It turns a product into a sum, and a quotient into a difference.
proof-law-exp-sum = A sum in an exponent becomes a product, not a sum: e^(a+b) = e^a·e^b. Look at { $part } again.
proof-law-exponent = In { $part } a law of powers went wrong. The laws are e^a·e^b = e^(a+b), (e^a)^b = e^(a·b) and e^(-a) = 1/e^a.
proof-law-power-sum = A power, root or inverse of a sum cannot be taken term by term, as was done with { $part }. For a square, (a+b)² = a² + 2ab + b².
proof-law-denominator = A sum below the fraction bar cannot be split up, as was done with { $part }. Only the numerator can.
proof-law-fractions = The fractions in { $part } cannot be added numerator to numerator and denominator to denominator. Bring them to a common denominator first.
proof-law-cancel = In { $part } something was cancelled across a sum. Only a factor of the whole numerator and the whole denominator cancels.
proof-law-expand = { $part } was extended by a factor that did not reach every term above and below the bar.
proof-law-sign = The minus before a bracket changes the sign of every term in it, not only of the first. Look at { $part } again.
proof-law-factor = A factor beside a bracket multiplies every term in it, not only one. Look at { $part } again.
proof-law-linear = The function in { $part } is not linear: a sum, a factor or a minus cannot be moved out of it.
proof-law-reverse = Transposing or inverting a product reverses its factors: (AB)ᵀ = BᵀAᵀ. Look at { $part } again.
proof-law-sum-product = A sum of products is not the product of the sums. Look at { $part } again.
proof-law-product-rule = { $part } cannot be differentiated factor by factor. The product rule is (uv)′ = u′v + uv′.
proof-law-quotient-rule = The quotient rule went wrong on { $part }. It is (u/v)′ = (u′v − uv′)/v².
proof-law-chain-rule = An inner derivative is lost. By the chain rule, the derivative of { $part } is a factor too.
proof-law-value = { $part } was given the wrong value: ln 1 = 0 and e^0 = 1.
proof-law-symmetric = This treats { $part } as equal to its transpose, but it need not be symmetric.
proof-law-constant-term = A term without the index is added once for each value of the index, not just once. Look at { $part } again.
proof-step-factor = The two differ by a constant factor. Look for a number that was lost or added.
proof-special-case = This shows the claim only for { $point }. A proof must hold for every value, so keep the variable in each line.
proof-converse = This is about { $own }, with the functions the other way round. That is the converse: the claim is about { $due }.
proof-from-the-claim = This starts from the claim and concludes something else. That is the converse: the claim must come out at the end.
proof-one-slip = Apart from one slip the proof is complete, which earns half of the points.
