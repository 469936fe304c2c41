from ..test_runtime import output_of, posix_only


@posix_only
def test_ctrl_c_stops_every_kernel():
    # Each job would run for many minutes. The signal comes once its kernel has been entered.
    script = """
        import os, signal, sys, threading
        from fuzzycore import _core, rough, similarity
        signal.signal(signal.SIGINT, signal.default_int_handler)
        X = np.random.default_rng(0).random((10**6, 2))
        y, kernels = X[:, 0], _core.similarity
        def endless(objective, target):
            model = similarity.FeatureWeights(objective, max_iter=10**9, patience=None)
            return lambda: model.set_params(target=target).fit(X[:99], y[:99])
        for kernel, job in {
            kernels.least_degrees: lambda: rough.dependency(X, y),
            kernels.qualities: lambda: similarity.similarity_quality(X, y, kind="crisp"),
            kernels.search_quality: endless("crisp", "numeric"),
            kernels.search_linear: endless("fuzzy", "class"),
        }.items():
            timer = threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT))
            sys.setprofile(lambda _, kind, f: kind == "c_call" and f is kernel and timer.start())
            try:
                job()
            except KeyboardInterrupt:
                print(kernel.__name__)
    """
    assert output_of(script).split() == [
        "least_degrees",
        "qualities",
        "search_quality",
        "search_linear",
    ]
