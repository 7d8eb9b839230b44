"""Run generated programs before and after `--fix`.

The generator does not know which fixes are right. A fixed program must run, and must not leak once
its findings are gone. On data whose held-out rows are copies of the training rows, a leak changes
nothing; there the fixed program must give its model, and print, exactly what the original does.
A fix that resamples or follows time gives the model other rows, so only the prints are compared.
"""
