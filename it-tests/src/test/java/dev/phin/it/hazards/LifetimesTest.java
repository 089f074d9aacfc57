package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.api.Options;
import dev.phin.api.Preset;
import dev.phin.it.rig.Jdk;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the interpreter an object lives for as long as a local holds it, and no longer. */
class LifetimesTest {
    private static final String SOURCE = """
            import java.lang.ref.WeakReference;
            public class Main {
                static WeakReference<Object> watched;
                static Object make() { Object made = new Object(); watched = new WeakReference<>(made); return made; }
                static void look(String name) {
                    System.gc();
                    System.out.println(name + (watched.get() == null ? " dead" : " alive"));
                }
                static void unread() { Object held = make(); look("unread"); }
                static void tested() { Object held = make(); if (held == null) return; look("tested"); }
                static void parameter(Object held, int n) { int[] other = new int[n]; look("parameter"); other[0]++; }
                static void merged(boolean b) { Object held = b ? make() : null; if (b) look("merged"); }
                static void looping(int n) { Object held = make(); while (n-- > 0) look("looping"); }
                static void handler() {
                    Object held = make();
                    try { Integer.parseInt("x"); } catch (RuntimeException e) { look("handler"); }
                }
                private static void callee(Object held) { look("callee"); }
                static void inlined() { callee(make()); }
                static void overwritten() { Object held = make(); held.hashCode(); held = "x"; look("overwritten"); }
                static void reused(Object held) {
                    for (int round = 0; round < 2; round++) {
                        held = new Object();
                        if (round == 1) look("reused");
                        held = make();
                        for (int i = 0; i < 2; i++) held.hashCode();
                    }
                }
                static void scoped(boolean b) { if (b) { Object held = make(); held.hashCode(); } look("scoped"); }
                public static void main(String[] args) {
                    unread(); tested(); parameter(make(), 1); merged(true); looping(1); handler(); inlined();
                    overwritten(); reused(null); scoped(true);
                }
            }
            """;

    @ParameterizedTest
    @CsvSource({"-g, DEFAULT", "-g, SIZE", "-g:none, DEFAULT", "-g:none, SIZE"})
    void staysAsItWas(String debug, Preset preset, @TempDir Path folder) throws IOException {
        Snippet original = Snippet.compile(folder, 25, SOURCE, debug);

        Snippet optimized = original.optimize(Options.builder().preset(preset).selfCheck(true));

        assertThat(optimized.run(Jdk.RUNNING).lines())
                .containsExactly(
                        "unread alive",
                        "tested alive",
                        "parameter alive",
                        "merged alive",
                        "looping alive",
                        "handler alive",
                        "callee alive",
                        "overwritten dead",
                        "reused dead",
                        "scoped dead");
    }
}
