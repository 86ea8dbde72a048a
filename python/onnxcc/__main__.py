from onnxcc_program import main

main()
