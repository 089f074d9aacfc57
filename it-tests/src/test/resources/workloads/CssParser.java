// library: org.htmlunit:htmlunit-cssparser:5.8.0
import java.io.StringReader;
import java.util.concurrent.Callable;
import org.htmlunit.cssparser.parser.CSSOMParser;
import org.htmlunit.cssparser.parser.InputSource;

/** Parses a style sheet with HtmlUnit's parser and prints it again. */
public class CssParser implements Callable<Object> {
    private final StringBuilder sheet = new StringBuilder();

    public CssParser() {
        for (int i = 0; i < 100; i++) {
            sheet.append("nav.menu-" + i + " > li:hover, #sidebar a[href^='https'] { margin: 0 " + i + "px 1.5em;")
                    .append(" font-family: 'Open Sans', sans-serif; background: #fafafa url(tile-" + i + ".png); }\n");
        }
    }

    @Override
    public Object call() throws Exception {
        return new CSSOMParser()
                .parseStyleSheet(new InputSource(new StringReader(sheet.toString())), null)
                .toString();
    }
}
