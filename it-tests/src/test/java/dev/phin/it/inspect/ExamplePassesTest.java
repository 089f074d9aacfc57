package dev.phin.it.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.files.Run;
import examples.BlockProfiler;
import examples.LoopInvariantCodeMotion;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples beside the tutorial, over a real jar. */
class ExamplePassesTest {
    private static final Path JAR = Programs.EXAMPLES.resolve("commons-lang3.jar");
    private static final String STRINGS = "org.apache.commons.lang3.StringUtils";

    @TempDir
    Path dir;

    @Test
    void theProfilerCountsEachBlock() throws Exception {
        Path out = dir.resolve("out.jar");
        Run.phin(
                        "optimize",
                        JAR,
                        "-o",
                        out,
                        "--pass-path",
                        Programs.passPath(dir, BlockProfiler.class),
                        "--passes",
                        "profile,split",
                        "--pass-option",
                        "profile.prefix=hits")
                .succeeds();

        try (URLClassLoader loader = linkAll(out)) {
            Class<?> strings = loader.loadClass(STRINGS);
            assertThat(strings.getMethod("countMatches", CharSequence.class, char.class)
                            .invoke(null, "banana", 'a'))
                    .isEqualTo(3);
            List<Long> counts = new ArrayList<>();
            for (Field field : strings.getDeclaredFields()) {
                if (field.getName().startsWith("hits$countMatches$") && field.trySetAccessible()) {
                    counts.add(field.getLong(null));
                }
            }
            // The entry, each match, each letter, and each test of the loop.
            assertThat(counts).contains(1L, 3L, 6L, 7L);
        }
    }

    @Test
    void invariantCodeLeavesItsLoops() throws Exception {
        Path passes = Programs.passPath(dir, LoopInvariantCodeMotion.class);
        Path out = dir.resolve("out.jar");
        assertThat(Run.phin("optimize", JAR, "-o", out, "--pass-path", passes, "--passes", "licm")
                        .succeeds()
                        .err())
                .containsPattern("licm x\\d\\d");

        try (URLClassLoader loader = linkAll(out)) {
            assertThat(loader.loadClass(STRINGS)
                            .getMethod("repeat", String.class, int.class)
                            .invoke(null, "ab", 3))
                    .isEqualTo("ababab");
        }
        Path source = Files.writeString(dir.resolve("nest.ir"), """

                static nest(III)I {
                b0(a, b, n):
                  if lt n, 0 then b3 else b1(0)
                b1(i: int):
                  product = mul a, b
                  quotient = div a, b
                  sum = add product, quotient
                  next = add i, sum
                  if lt next, n then b1(next) else b3
                b3:
                  return n
                }
                """);
        assertThat(Run.phin("opt", source, "--pass-path", passes, "--passes", "licm")
                        .succeeds()
                        .out())
                .containsSubsequence("mul a, b", "goto", "div a, b");
    }

    private static URLClassLoader linkAll(Path jar) throws Exception {
        URLClassLoader loader =
                new URLClassLoader(new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.getName().matches("org/.*\\.class")) {
                    assertThat(loader.loadClass(entry.getName()
                                            .replace(".class", "")
                                            .replace('/', '.'))
                                    .getMethods())
                            .isNotNull();
                }
            }
        }
        return loader;
    }
}
