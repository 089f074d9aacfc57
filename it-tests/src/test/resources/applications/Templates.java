// needs org.freemarker:freemarker:2.3.35 org.apache.logging.log4j:log4j-core:2.26.1
package app;

import freemarker.template.*;
import java.io.StringWriter;
import java.util.*;
import org.apache.logging.log4j.*;
import org.apache.logging.log4j.core.config.*;

public class Templates {
    public record Item(String name, double price) {}

    public static void main(String[] args) throws Exception {
        Configurator.initialize(null, new ConfigurationSource(new java.io.ByteArrayInputStream("""
                <Configuration><Appenders><Console name="out"><PatternLayout pattern="%-5p %c{1} %M %X %m%n"/></Console></Appenders>
                <Loggers><Root level="info"><AppenderRef ref="out"/></Root></Loggers></Configuration>""".getBytes())));
        ThreadContext.put("user", "ada");
        freemarker.template.Configuration settings = new freemarker.template.Configuration(freemarker.template.Configuration.VERSION_2_3_33);
        settings.setSetting("output_format", "HTMLOutputFormat()");
        settings.setLocale(Locale.UK);
        StringWriter page = new StringWriter();
        new Template("list", "<#list items?sort_by('price') as it>${it.name?cap_first}: ${it.price?string.currency}<#sep>, </#list>", settings)
                .process(Map.of("items", List.of(new Item("tea & milk", 2.5), new Item("jam", 1))), page);
        LogManager.getLogger().info("{}", page);
    }
}
