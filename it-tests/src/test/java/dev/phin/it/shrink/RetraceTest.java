package dev.phin.it.shrink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.files.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Mappings in the forms that ProGuard and R8 write. */
class RetraceTest {
    private static final String MAPPING = """
            \uFEFF# compiler: R8
            shop.Till -> a.a:
            # {"id":"sourceFile","fileName":"Tills.kt"}
                int total -> a
                1:3:void ring(int):10:12 -> a
                4:4:int shop.Prices.of(int):77:77 -> a
                4:4:void ring(int):13 -> a
                5:5:void open():20:20 -> a
                5:5:void access$000():0 -> a
                  # {"id":"com.android.tools.r8.synthesized"}
                30:35:void close() -> b
                void one() -> c
                void other(int) -> c
            shop.Till$Jammed -> b:
            """.replace("\n", "\r\n");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            at a.a.a(SourceFile:2)                | at shop.Till.ring(Tills.kt:11)
            at a.a.a(SourceFile:4)                | at shop.Prices.of(Prices.java:77);at shop.Till.ring(Tills.kt:13)
            at a.a.a(SourceFile:5)                | at shop.Till.open(Tills.kt:20)
            at a.a.b(Unknown Source:33)           | at shop.Till.close(Tills.kt:33)
            at a.a.c(Unknown Source)              | at shop.Till.one(Tills.kt);<OR> at shop.Till.other(Tills.kt)
            E: at app//a.a.a(SourceFile:1) ~[x]   | E: at app//shop.Till.ring(Tills.kt:10) ~[x]
            at java.base/java.lang.Thread.run(T:5) | at java.base/java.lang.Thread.run(T:5)
            Caused by: b: plan b failed in a.a.   | Caused by: shop.Till$Jammed: plan b failed in shop.Till.
            """)
    void restores(String line, String expected) throws IOException {
        Path mapping = Files.writeString(folder.resolve("app.mapping"), MAPPING);
        Path trace = Files.writeString(folder.resolve("trace.txt"), line);
        assertThat(Run.phin("retrace", mapping, trace).succeeds().out().lines())
                .containsExactly(expected.split(";", -1));
    }

    @Test
    void badInputIsNamed() throws IOException {
        Path mapping = Files.writeString(folder.resolve("app.mapping"), MAPPING);
        Path trace = Files.writeString(folder.resolve("trace.txt"), "\nat a.a.a(SourceFile:2)");

        Run.phin("retrace", trace, mapping).failsWith("trace.txt:2", "mapping");
        Run.phin("retrace", mapping, folder.resolve("missing.txt")).failsWith("missing.txt", "no such file");
    }
}
