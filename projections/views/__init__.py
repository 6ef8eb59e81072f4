"""What a seat is shown: state, pools, effects, history, updates and previews."""
