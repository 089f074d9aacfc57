// library: io.spray:spray-json_2.12:1.3.6
import java.util.concurrent.Callable;
import spray.json.JsValue;
import spray.json.JsonParser;
import spray.json.ParserInput;

/** Parses and prints JSON with a library that is written in Scala. */
public class SprayJson implements Callable<Object> {
    private static final String TEXT = "{\"b\": [1, -2.5e3, true, null, {}], \"a\": {\"text\": \"tab\\t \\u00e9\"}}";

    @Override
    public Object call() throws Exception {
        JsValue value = JsonParser.apply(ParserInput.apply(TEXT));
        try {
            return JsonParser.apply(ParserInput.apply(TEXT.replace("true", "tru")));
        } catch (JsonParser.ParsingException e) {
            return value.sortedPrint() + value.compactPrint() + e.getMessage();
        }
    }
}
