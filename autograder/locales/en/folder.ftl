folder-too-large = Your scripts and notebooks come to more than { $limit } MB, so they were not read. Clearing a notebook's outputs usually makes it small enough.
folder-too-many-files = Your submission holds more than { $limit } files and folders, so it was not read. Only your notebook or script is needed.
folder-link = `{ $file }` is a link to another place, and links are not followed. The file itself is needed.
folder-unreadable = Your files could not be read ({ $reason }).
folder-zip-unreadable = No notebook or script could be read from `{ $file }`: it is empty, damaged, protected by a password, or not an ordinary zip file. Hand in the notebook or script itself.
folder-zip-too-large = Your zip files come to more than { $limit } MB, so they were not opened. Only your notebook or script is needed.
