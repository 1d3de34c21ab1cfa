"""What can cross the wire between judge and runner, and how it is compared and shown.

`types` lists the values, `wire` turns objects into bytes and bytes into those values, and `native` turns
them back into objects. `compare` and `show` work on the values alone, in time linear in their size.
"""
