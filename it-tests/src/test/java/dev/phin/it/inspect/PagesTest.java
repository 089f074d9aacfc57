package dev.phin.it.inspect;

import static dev.phin.it.files.Run.phin;
import static org.assertj.core.api.Assertions.assertThat;

import dev.phin.it.shrink.Application;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** The pages in a real browser. Each test leaves a picture of its page in {@code target/screenshots}. */
class PagesTest {
    private static final String GRAPH = "#graph:not([aria-busy]) ";
    private static final String LIFTED = ".column:nth-child(2) ";
    private static final String ENTER = "\ue007";

    private static final String DOWN = "\ue015";

    private static Browser browser;

    @TempDir
    Path dir;

    @BeforeAll
    static void start() throws Exception {
        browser = new Browser();
    }

    @AfterAll
    static void stop() throws Exception {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void hasNoErrors(TestInfo test) throws Exception {
        Path folder = Files.createDirectories(Path.of("target/screenshots"));
        browser.screenshot(folder.resolve(test.getTestMethod().orElseThrow().getName() + ".png"));
        assertThat(browser.error()).isNull();
    }

    @Test
    void aClickHighlightsInEveryColumnAndInTheGraph() throws Exception {
        Path classes = Programs.assemble(dir, """
                static pick(II)I {
                  parameter a: I slot 0
                  parameter b: I slot 1
                b0(a, b):
                  if lt a, 0 then b1 else b2 @1
                b1:
                  x = mul a, b @2
                  xx = mul x, 1000 @2
                  invoke_static A.left(I)V xx @2
                  return a @2
                b2:
                  y = mul a, b @2
                  yy = mul y, 1000 @2
                  invoke_static A.right(I)V yy @3
                  return b @3
                }
                """);
        open("ir", classes, "Test.pick", "--passes", "sccp,hoist", "--html");

        assertThat(browser.texts(".column .head b")).containsExactly("input", "lift", "hoist", "output");
        assertThat(browser.texts("nav .faint")).containsExactly("No change: sccp");
        assertThat(browser.texts(LIFTED + ".row.moved")).hasSize(3).allMatch(row -> row.contains("hoisted to b0"));
        assertThat(browser.texts(".legend")).anyMatch(line -> line.contains("moved"));
        assertThat(browser.texts("#origin").getFirst()).contains("Test.class", "phin ir ", "--passes sccp,hoist");

        browser.click(LIFTED + "[data-key='value b']");
        assertThat(browser.texts(".hits")).containsExactly("6 matches", "4 matches", "3 matches", "6 matches");
        assertThat(browser.texts(".column:first-child .row.selected"))
                .anyMatch(row -> row.contains("imul"))
                .anyMatch(row -> row.contains("iload 1"));
        browser.click(".column:nth-child(3) .head");
        browser.await(GRAPH + ".node.selected[data-block=b2]");
        assertThat(browser.texts("#graph-title")).containsExactly("Graph: hoist");

        browser.click(LIFTED + "[data-key='line 3']");
        assertThat(browser.texts(".column:first-child .row.selected")).anyMatch(row -> row.contains("A.right"));

        browser.click(GRAPH + "[data-block=b1] text");
        assertThat(browser.texts(".row.label.selected")).containsExactly("b1:", "b1:");
        assertThat(browser.texts("#graph .node.selected title")).containsExactly("b1");
    }

    @Test
    void removedRowsAreMarkedAndTheKeyboardReachesThem() throws Exception {
        Path classes = Programs.assemble(dir, """
                static twice(I)I {
                b0(a):
                  dead = mul a, 3 @1
                  live = add a, a @2
                  return live @2
                }
                """);
        open("ir", classes, "Test.twice", "--passes", "dce", "--html");
        assertThat(browser.texts(".row.doomed")).anyMatch(row -> row.contains("mul"));

        browser.type(LIFTED + ".scroller", DOWN + DOWN + DOWN + ENTER);
        assertThat(browser.texts(".column:first-child .row.selected")).anyMatch(row -> row.contains("imul"));

        browser.type(LIFTED + ".scroller", "/");
        assertThat(browser.evaluate("document.activeElement.id")).isEqualTo("find");
        browser.type("#find", " = ");
        assertThat(browser.texts("#found")).containsExactly("2 matches");
        browser.type("#find", ENTER + ENTER);
        assertThat(browser.texts("#found")).containsExactly("2 of 2");
        assertThat(browser.texts(LIFTED + ".row.cursor").getFirst()).contains("add");
    }

    @Test
    void theCheckAgreesWithItsText() throws Exception {
        Path classes = Programs.assemble(
                dir,
                "static <clinit>()V {\nb0:\n  goto b1\nb1:\n" + "  invoke_static A.run()V\n".repeat(40)
                        + "  goto b1\n}\n");
        Path other = Files.createDirectory(dir.resolve("other"));
        Files.write(other.resolve("Hostile.class"), Programs.hostile());
        Files.write(other.resolve("Cut.class"), Arrays.copyOf(Programs.hostile(), 40));
        Path page = dir.resolve("check.html");

        assertThat(phin("check", classes, other, "--split-limit", "100", "--report", page)
                        .exit())
                .isEqualTo(3);
        browser.open(page);
        assertThat(browser.texts("#largest td").getFirst())
                .contains("<clinit>", "Fails the check", classes.toString())
                .doesNotContain("HotSpot", "no harm");
        assertThat(browser.texts(".origin").getFirst()).contains(other.toString(), "phin check ", "--split-limit 100");

        open("check", classes, other, "--report");
        assertThat(browser.texts("h1")).containsExactly("1 class could not be checked");
        assertThat(browser.texts(".card .good")).isEmpty();
    }

    @Test
    void aHugeMethodStaysUsable() throws Exception {
        open(
                "ir",
                Programs.EXAMPLES.resolve("arpack_combined_all.jar"),
                "Dhgeqz#dhgeqz",
                "--passes",
                "simplify-cfg,split",
                "--html");
        browser.await(GRAPH + ".node");

        assertThat(Integer.parseInt(browser.evaluate("data.columns[0].bytes"))).isGreaterThan(10_000);
        assertThat(browser.texts(".row")).hasSizeLessThan(3000);
        assertThat(browser.texts("#graph-note").getFirst()).contains("around b0");

        browser.type("#find", "b300" + ENTER);
        browser.click(LIFTED + ".row.cursor [data-key='block b300']");
        browser.await(GRAPH + ".node.selected[data-block=b300]");
        assertThat(browser.texts(LIFTED + ".row.label.selected").getFirst()).startsWith("b300");

        browser.click(".column:nth-last-child(2) .head");
        browser.click("#graph-function option:nth-child(2)");
        browser.await(GRAPH + ".node");
        assertThat(browser.texts(".column.current .row.function")).anyMatch(row -> row.contains("dhgeqz$phin$0"));

        browser.click(".column.current .row.function [data-key='function dhgeqz$phin$0']");
        assertThat(browser.texts(".column.current .row.cursor").getFirst()).contains("invoke_static", "dhgeqz$phin$0");
        browser.click(".column.current .row.cursor .helper");
        assertThat(browser.texts(".column.current .row.cursor.function")).hasSize(1);
        assertThat(browser.texts(".column.current .move")).anyMatch(note -> note.contains("extracted from dhgeqz"));
    }

    @Test
    void hostileNamesStayTextInAMethodsPage() throws Exception {
        open("ir", Files.write(dir.resolve("Hostile.class"), Programs.hostile()), "--html");
        browser.await(GRAPH + ".edge.catch");
        browser.click("#full");
        browser.type("#find", "onerror" + ENTER);

        assertThat(browser.texts("h1").getFirst())
                .contains("<img src=x>", "q\"'&amp&#60\\N\\u001bc\\u0007\\u202e\\ud800");
        assertThat(browser.texts(LIFTED + ".row")).anyMatch(row -> row.contains("\"</script><!--<script><img src=x"));
        assertThat(browser.texts("#graph .edge.catch text").getFirst()).startsWith("script>q\\\"'&amp");
        assertThat(browser.evaluate("document.images.length")).isEqualTo("0");
    }

    @Test
    void hostileNamesStayTextInAReport() throws Exception {
        open("check", Files.write(dir.resolve("Hostile.class"), Programs.hostile()), "--split-limit", "95", "--report");

        assertThat(browser.texts("#largest .name").getFirst())
                .isEqualTo("script>%1$s.%1$s".formatted("q\"'&amp&#60\\N\\u001bc\\u0007\\u202e\\ud800"));
        assertThat(browser.evaluate("document.images.length")).isEqualTo("0");
    }

    @Test
    void theReportShowsSavingsSplitsAndWhatWasLeft() throws Exception {
        Path jar = Programs.EXAMPLES.resolve("commons-lang3.jar");
        open(
                "optimize",
                jar,
                "-o",
                dir.resolve("out.jar"),
                "--split-limit",
                "200",
                "--exclude",
                "*.time.*",
                "--report");

        assertThat(browser.texts(".card").get(2))
                .contains(String.format(
                        Locale.ROOT, "%,d \u2192 %,d", Files.size(jar), Files.size(dir.resolve("out.jar"))));
        assertThat(browser.texts("#passes .name")).contains("sink");
        assertThat(browser.texts("#passes td:nth-child(3)").stream()
                        .mapToLong(cell -> Long.parseLong(cell.replace(",", "").replace('\u2212', '-')))
                        .sum())
                .isEqualTo(Long.parseLong(browser.evaluate("data.totals.codeBefore - data.totals.codeAfter")));
        assertThat(browser.texts("#passes tr")).anyMatch(row -> row.matches("split[\\d,]+\u2212.*"));
        assertThat(browser.texts("#packages .name")).contains("org.apache.commons.lang3");
        assertThat(browser.texts("#left-alone p")).anyMatch(line -> line.contains("Excluded"));
        assertThat(browser.texts("#largest .limit")).containsExactly("200");
        browser.click("#largest summary");
        assertThat(browser.texts("#largest details[open] .name")).anyMatch(name -> name.contains("$phin$"));
    }

    @Test
    void theReportOfShrinkingShowsWhatStaysAndWhy() throws Exception {
        Application application = Application.of(dir, "return Class.forName(input);", "");
        open("shrink", application.jar(), "--dry-run", "--why", "lib.Lib#run", "--report");

        assertThat(browser.texts(".card").get(2)).contains("2", "of 3");
        assertThat(browser.texts("#dependencies .name")).containsExactlyInAnyOrder("app", "lib");
        assertThat(browser.texts("#why-0 .name").getFirst()).startsWith("used by app.Main.run");
        assertThat(browser.texts("#lookups .name").getFirst()).contains("lib.Lib.run", "forName");
    }

    /** The arguments end in the option that takes the page. */
    private void open(Object... args) throws Exception {
        Path page = dir.resolve("page.html");
        List<Object> all = new ArrayList<>(List.of(args));
        all.add(page);
        phin(all.toArray()).succeeds();
        browser.open(page);
    }
}
