version: 1
language: en
secret_seed: the-seed-of-this-sample
libraries: [numpy, torch]
limits: {cpu_seconds: 5, idle_seconds: 20, memory_mb: 2048, processes: 16, disk_mb: 10, output_kb: 512, submission_mb: 2, submission_seconds: 200, fault_search: 0.5}
timezone: Europe/Berlin
late_policy: {percent_per_day: 5}
assignments:
  networks:
    points: {largest_rate: 2}
    libraries: [pandas, matplotlib]
    attempts: 3
    counts: last
    deadline: 2027-01-15 23:59
    late_policy: {percent_per_day: 10, max_percent: 50, grace_minutes: 15, zero_after_days: 7}
