stop-time = Your code was stopped after { $limit } s of computing time. Look for a loop that never ends, or for far more work than the task needs.
stop-idle = Your code was stopped after waiting for { $limit } s. It must not sleep or wait for anything.
stop-memory = Your code was stopped because it asked for more than { $limit } MB of memory. Look for a list that keeps growing, or a huge array.
stop-output = Your code was stopped because it printed more than { $limit } kB. Look for a `print` in a very long or endless loop.
stop-processes = Your code was stopped because it started more than { $limit } processes or threads.
stop-disk = Your code was stopped because it wrote more than { $limit } MB of files.
stop-died = Python ended abruptly while it ran your code ({ $detail }).
stop-protocol = What your code sent back could not be read: it is too large, or the code interferes with the process that runs it.
