"""Entry point of ``python -m grpcls``."""

from grpcls.cli.main import main

if __name__ == "__main__":
    main()
