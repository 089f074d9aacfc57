package dev.phin.api;

import java.nio.file.Path;

/** An archive, directory or class file, and where its optimized form goes. The two may be the same. */
public record Job(Path input, Path output) {}
