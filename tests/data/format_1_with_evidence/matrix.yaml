jax: [0.5.0, 0.6.0]
backends: [cpu]
