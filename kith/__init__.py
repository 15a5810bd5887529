"""What every app stands on: settings, serving, jobs and live events."""
