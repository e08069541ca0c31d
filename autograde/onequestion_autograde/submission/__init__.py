"""From a student's folder to verdicts: read it, repair it, plan what to run, and assess it."""
