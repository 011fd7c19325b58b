"""Pure rules: state, appraisal and time in; a frozen decision out."""
