// library: org.jetbrains:markdown-jvm:0.7.18
import java.util.concurrent.Callable;
import org.intellij.markdown.ast.ASTNode;
import org.intellij.markdown.flavours.gfm.GFMFlavourDescriptor;
import org.intellij.markdown.html.HtmlGenerator;
import org.intellij.markdown.parser.MarkdownParser;

/** Renders Markdown with JetBrains' library, which is written in Kotlin. */
public class Markdown implements Callable<Object> {
    private static final String PAGE = "# Title\n\nSome *light*, **bold** and ~~struck~~ text, `code` and [a link][1].\n\n"
            + "> 1. one\n>    - [x] nested &amp; done\n> 2. two\n\n```java\nint a < b;\n```\n\n"
            + "| a | b |\n|---|--:|\n| 1 | ![dot](dot.png) |\n\n[1]: page.html \"Page\"\n";

    @Override
    public Object call() throws Exception {
        GFMFlavourDescriptor flavour = new GFMFlavourDescriptor();
        ASTNode tree = new MarkdownParser(flavour).buildMarkdownTreeFromString(PAGE);
        return new HtmlGenerator(PAGE, tree, flavour, false)
                .generateHtml(new HtmlGenerator.DefaultTagRenderer((node, tag, attributes) -> attributes, false));
    }
}
