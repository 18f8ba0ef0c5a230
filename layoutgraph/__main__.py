from layoutgraph.cli import main

main()
