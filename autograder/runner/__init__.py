"""The student's side: runs their code and reports what it saw. It holds no secret and gives no verdict."""
