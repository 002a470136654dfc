package dev.tarn.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** Drives the Search tab on a log with names of its own. What it should show is worked out without MATCH. */
@Tag("slow")
class SearchBrowserTest extends InBrowser {
    private static final String FULL = "line LIKE 'Disk full%'";
    private static final String FACET = "<i>\"host\"</i>";
    private static final String HOST = Layout.quote(FACET);

    /** Ten days with a line every ten minutes, but none on the fourth. */
    @BeforeAll
    static void start() throws IOException {
        tarn.execute("""
                CREATE TABLE service AS
                SELECT TIMESTAMP '2026-03-25 00:00:00' + n * INTERVAL 10 MINUTE AS ts, n %% 9 AS device_id,
                    CASE WHEN n %% 4 = 0 THEN NULL WHEN n %% 4 = 1 THEN ? WHEN n %% 8 = 2 THEN '' ELSE 'host-' || n %% 50 END AS %s,
                    ['Disk full on /dev/sd', 'Full backup of disk ', 'Request served '][1 + n %% 3] || n AS line
                FROM range(1440) AS r(n) WHERE n // 144 <> 3""".formatted(HOST), MARKUP);
        tarn.execute(
                "INSERT INTO service VALUES (TIMESTAMP '2026-03-26 00:05:00', 1, 'a', ?), (TIMESTAMP '2026-03-26 00:06:00', 1, 'a', ?)",
                "😀 " + MARKUP + " 支付失败",
                "long ".repeat(500) + "needle");
        tarn.execute("CREATE TABLE owners AS SELECT 'o''brien' AS user_id, 3 AS device_id");
        explorer = new Explorer(
                tarn, new Names("service", "owners", "user_id", "device_id", null, null, null, List.of(FACET)), 0);
        // Its clocks go forward on 29 March.
        browser.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", "Europe/Berlin"));
    }

    @BeforeEach
    void open() {
        browser.get("about:blank");
        browser.get(explorer.address().toString());
        awaitLines("true");
    }

    @Test
    void marksWordsAndKeepsMarkupAsText() {
        assertThat(browser.switchTo().activeElement()).isEqualTo(find("[name=words]"));
        type("words", "FULL disk");
        awaitLines("line ILIKE '%disk%'");
        assertThat(texts("#lines summary mark")).hasSize(50).containsOnly("Disk", "full", "Full", "disk");

        find("[name=match] [value=phrase_prefix]").click();
        type("words", "disk fu");
        awaitLines(FULL);
        assertThat(texts("#lines summary mark")).hasSize(25).containsOnly("Disk full");

        find("[name=match] [value=all]").click();
        type("words", "<img src=x><b>失败");
        awaitLines("line LIKE '%失败'");
        assertThat(texts("#lines summary .text")).containsExactly("😀 " + MARKUP + " 支付失败");
        assertThat(texts("#lines summary mark")).containsExactly("img", "src", "x", "b", "b", "失败");

        type("words", "needle");
        awaitLines("line LIKE '%needle'");
        assertThat(find("#lines summary .text").getText()).matches("…[long ]{60}needle");

        type("words", "<>");
        awaitStatus("“<>” has no letters or digits");
        type("words", "");
        find("[data-view=search] [name=user]").sendKeys(MARKUP, Keys.ENTER);
        awaitStatus("No devices are known for “" + MARKUP + "”");
        assertThat(browser.findElements(By.cssSelector("img, legend i"))).isEmpty();
        assertThat(browser.getTitle()).isEqualTo("Tarn log explorer");
    }

    @Test
    void histogramNarrowsThePeriodAndGoesBack() {
        type("words", "disk full dev");
        awaitLines(FULL);
        List<WebElement> bars = browser.findElements(By.cssSelector(".plot div"));
        assertThat(bars).hasSize(80);
        assertThat(find(".plot").getDomAttribute("data-scale")).isEqualTo("6 per 3 hours");
        assertThat(texts(".plot div:nth-child(n+25):nth-child(-n+32):empty")).hasSize(8);
        assertThat(texts(".plot i")).hasSize(72);

        new Actions(browser)
                .clickAndHold(bars.get(35))
                .moveToElement(bars.get(32))
                .release()
                .perform();
        String morning = FULL + " AND ts >= '2026-03-29' AND ts < '2026-03-29 12:00:00'";
        awaitLines(morning);
        assertThat(field("from").getDomProperty("value")).isEqualTo("2026-03-29 00:00");

        // Bars are now ten minutes wide, and the thirteenth is at an hour that the browser's zone lacks.
        find(".plot")
                .sendKeys(Keys.HOME
                        + Keys.RIGHT.toString().repeat(12)
                        + Keys.SHIFT
                        + Keys.RIGHT.toString().repeat(5));
        assertThat(find(".readout").getText()).isEqualTo("2026-03-29 02:00 to 2026-03-29 03:00: 2 lines");
        find(".plot").sendKeys(Keys.ENTER);
        String hour = morning + " AND hour(ts) = 2";
        awaitLines(hour);

        browser.navigate().refresh();
        awaitLines(hour);
        find("#wider").sendKeys(Keys.ENTER);
        awaitLines(morning);
        find("#wider").click();
        awaitLines(FULL);
        browser.navigate().back();
        awaitLines(morning);
    }

    @Test
    void valuesBecomeFilters() {
        type("words", "disk full dev");
        awaitLines(FULL);
        assertThat(texts("#facets legend")).containsExactly(FACET);
        assertThat(texts("#facets button small"))
                .isEqualTo(column("SELECT count(*) FROM service WHERE %s GROUP BY %s ORDER BY 1 DESC LIMIT 7"
                        .formatted(FULL, HOST)));
        assertThat(find("#facets p").getText())
                .startsWith(figure("SELECT count(*) - 7 FROM (SELECT DISTINCT %s FROM service WHERE %s)"
                                .formatted(HOST, FULL))
                        + " more values");

        Map.of(MARKUP, " LIKE '<img%'", "NULL", " IS NULL", "empty", " = ''").forEach((value, test) -> {
            valueButton(value).click();
            awaitLines(FULL + " AND " + HOST + test);
            browser.navigate().refresh();
            awaitLines(FULL + " AND " + HOST + test);
            assertThat(texts("#chips button")).containsExactly(FACET + ": " + value);
            assertThat(browser.findElements(By.tagName("img"))).isEmpty();
            find("#chips button").click();
            awaitLines(FULL);
        });

        find("#facets input").sendKeys("T-49");
        await(() -> texts("#facets button span").equals(List.of("host-49")));
        valueButton("host-49").sendKeys(Keys.ENTER);
        awaitLines(FULL + " AND " + HOST + " = 'host-49'");
        browser.switchTo().activeElement().sendKeys(Keys.ENTER);
        awaitLines(FULL);

        type("user", "o'brien");
        awaitLines(FULL + " AND device_id = 3");
        find("#clear").click();
        awaitLines("true");
    }

    @Test
    void pagesOneStepAtATimeAndThroughAReload() {
        new Actions(browser).doubleClick(find("#lines .pager :last-child")).perform();
        awaitPage("true", 2);
        find("#lines .pager :last-child").sendKeys(Keys.ENTER);
        awaitPage("true", 3);
        String address = browser.getCurrentUrl();
        browser.navigate().refresh();
        awaitPage("true", 3);
        find("#lines .pager :first-child").click();
        awaitPage("true", 2);

        browser.get("about:blank");
        browser.get(address);
        awaitPage("true", 3);
        assertThat(find("#lines .pager :first-child").getText()).isEqualTo("← Newest");
        find("#lines .pager :first-child").click();
        awaitPage("true", 1);
    }

    @Test
    void slowAnswerDoesNotOverwriteANewerOne() {
        browser.executeScript("""
                const usual = fetch;
                window.held = [];
                window.fetch = async url => {
                  const response = await usual(url);
                  const answer = await response.json();
                  if (url.includes('words=served')) {
                    await new Promise(release => held.push(release));
                  }
                  return {ok: response.ok, json: () => answer};
                };""");
        type("words", "served");
        await(() -> browser.executeScript("return held.length").equals(3L));
        type("words", "disk full dev");
        awaitLines(FULL);
        List<String> shown = texts("[data-view=search]");
        browser.executeAsyncScript("held.forEach(release => release()); setTimeout(arguments[0])");
        assertThat(texts("[data-view=search]")).isEqualTo(shown);
    }

    @Test
    void periodIsTypedAndMistakesAreExplained() {
        type("from", "2026-03-27");
        type("to", "2026-03-27");
        awaitLines("day(ts) = 27");

        type("to", "2026-03-26 10:00");
        awaitStatus("From must be before To.");
        await(() -> texts("[aria-busy=true]").isEmpty());
        assertThat(texts("#lines li, .plot i, #facets button")).isEmpty();
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
                .allMatch(entry -> entry.getMessage().contains("400"));
        find("#wider").click();
        awaitLines("true");

        find("nav a[href='#funnel']").click();
        await(() -> find("#notice").getText().contains("Give --event-column one of"));
    }

    private static WebElement field(String name) {
        return find("#question [name=" + name + "]");
    }

    private static void type(String name, String text) {
        field(name).clear();
        field(name).sendKeys(text + Keys.ENTER);
    }

    private static WebElement valueButton(String value) {
        return browser.findElements(By.cssSelector("#facets button"))
                .get(texts("#facets button > :first-child").indexOf(value));
    }

    private static void awaitStatus(String start) {
        await(() -> find("#lines .status").getText().startsWith(start));
    }

    private static void awaitLines(String condition) {
        awaitPage(condition, 1);
    }

    /** Waits for the lines that meet a condition, and for their count. */
    private static void awaitPage(String condition, int page) {
        int before = (page - 1) * Answer.PAGE_ROWS;
        List<String> times = column("SELECT ts FROM service WHERE %s ORDER BY ts DESC LIMIT %d OFFSET %d"
                .formatted(condition, Answer.PAGE_ROWS, before));
        String total = figure("SELECT count(*) FROM service WHERE " + condition);
        assertThat(times).isNotEmpty();
        await(() -> texts("#lines time").equals(times)
                && texts("#histogram .status").get(0).startsWith(total + " line")
                && texts("[aria-busy=true]").isEmpty());
        assertThat(find("#lines .status").getText())
                .startsWith("Lines %d to %d".formatted(before + 1, before + times.size()));
    }
}
