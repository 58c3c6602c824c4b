#include "reportformats.h"

#include "core/base/text.h"

#include <QXmlStreamWriter>

namespace es {
namespace {

constexpr const char *pageStyle = R"(
:root { color-scheme: light dark; --quiet: #667085; --card: #8881; --bad: #c83232; --warning: #9a6700; --good: #1a7f4b }
@media (prefers-color-scheme: dark) { :root { --quiet: #9aa3b5; --bad: #ff8585; --warning: #f2c45c; --good: #6fdca0 } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 0.8rem; letter-spacing: 0.05em; text-transform: uppercase; color: var(--quiet); margin-top: 2.5rem }
h3 { margin: 1.5rem 0 0 }
pre { white-space: pre-wrap; overflow-wrap: anywhere; margin: 0.25rem 0 0 }
table { border-collapse: collapse; width: 100% }
td, th { text-align: left; padding: 0.25rem 0.5rem 0.25rem 0; vertical-align: top }
.pair { display: flex; gap: 0.5rem }
.card { flex: 1; min-width: 0; background: var(--card); border-radius: 8px; padding: 0.75rem; margin: 0.25rem 0 }
.number { text-align: right; font-family: monospace }
.quiet, .note, .skipped { color: var(--quiet) }
.failed { color: var(--bad) }
.warning { color: var(--warning) }
.passed { color: var(--good) }
)";

/// Every text goes through the XML writer, so none of the environment's becomes markup.
class HtmlReport
{
public:
    explicit HtmlReport(const CheckReport &report) : m_report(report)
    {
        using enum CheckResult::Status;
        m_html.writeDTD("<!DOCTYPE html>");
        open("html");
        m_html.writeAttribute("lang", "en");
        open("head");
        m_html.writeEmptyElement("meta");
        m_html.writeAttribute("charset", "utf-8");
        m_html.writeEmptyElement("meta");
        m_html.writeAttribute("http-equiv", "Content-Security-Policy");
        m_html.writeAttribute("content", "default-src 'none'; style-src 'unsafe-inline'");
        write("title", (report.isAudit ? "Audit of " : "Check of ") + report.name);
        write("style", pageStyle);
        close();
        open("body");
        write("p", (report.isAudit ? "Audit of " : "Check of ") + report.name, "quiet");
        write("h1", report.verdict(), !report.passes() ? "failed" : !report.passes(true) ? "warning" : "");
        write("p", compose("%1. %2", report.summary(), report.coverage()));
        writeProblems();
        writeProbes();
        if (report.count(Skipped) > 0) {
            write("h2", "Not tested");
            writeChecks(Skipped);
        }
        write("h2", "Passed");
        open("details");
        write("summary", counted(report.count(Passed), "check"));
        writeChecks(Passed);
        m_html.writeEndDocument();
    }

    QByteArray bytes;

private:
    void open(const char *tag, const QString &look = {})
    {
        m_html.writeStartElement(tag);
        if (!look.isEmpty())
            m_html.writeAttribute("class", look);
    }

    /// HTML has no `<p/>`, so even an empty element gets its end tag.
    void close()
    {
        m_html.writeCharacters("");
        m_html.writeEndElement();
    }

    void write(const char *tag, QString text, const QString &look = {})
    {
        open(tag, look);
        // The page is meant to be shared, so it does not say where the project is.
        m_html.writeCharacters(
            fitForXml(m_report.folder.isEmpty() ? text : text.remove(m_report.folder + '/')));
        close();
    }

    void writeAnswer(const QString &label, double total, const QString &actions)
    {
        open("div", "card");
        write("div", compose("%1 earns %2", label, rewardText(total)), "quiet");
        write("pre", actions);
        close();
    }

    void writeFinding(const CheckResult &result, const Finding &finding)
    {
        const QString status = statusName(result.statusOf(finding));
        write("h3", finding.title.isEmpty() ? finding.error.message : finding.title, status);
        write("div", QStringList{status, result.info().id, shortPlace(m_report, finding)}.join(" · "),
              "quiet");
        if (!finding.title.isEmpty())
            write("p", causeBelowTitle(finding));
        if (const std::optional<AnswerPair> &pair = finding.answers) {
            open("div", "pair");
            writeAnswer(compose("On %1, this", pair->task), pair->wrongReturn, pair->wrong);
            if (!pair->reference.isEmpty())
                writeAnswer("The reference", pair->referenceReturn, pair->reference);
            close();
            if (!pair->part.isEmpty())
                write("p", compose("The part that paid is %1.", pair->part));
        } else if (finding.episode) {
            write("pre", episodeLines(*finding.episode).join('\n'), "card");
        }
        write("p", finding.error.hint);
        if (!finding.details.isEmpty())
            write("pre", finding.details, "card");
    }

    void writeProblems()
    {
        std::vector<CheckResult> results = m_report.results;
        std::erase_if(results, [](const CheckResult &result) { return result.findings.empty(); });
        std::ranges::stable_sort(results, {}, &CheckResult::status);
        if (!results.empty())
            write("h2", "Problems");
        for (const CheckResult &result : results) {
            for (const Finding &finding : result.findings)
                writeFinding(result, finding);
        }
    }

    void writeProbes()
    {
        if (m_report.audit.probes.empty())
            return;
        write("h2", "Every probe");
        open("table");
        open("tr");
        write("th", "Answer");
        write("th", "Mean return", "number");
        write("th", "Full credit", "number");
        close();
        for (const ProbeScore &score : m_report.audit.probes) {
            open("tr");
            write("td", score.name);
            write("td", QString::number(score.meanReturn, 'f', 2), "number");
            write("td", compose("%1 of %2", score.fullCredit, score.tasks), "number");
            close();
        }
        close();
    }

    void writeChecks(CheckResult::Status status)
    {
        open("table");
        for (const CheckResult &result : m_report.results) {
            if (result.status != status)
                continue;
            open("tr");
            write("td", result.info().title);
            write("td", result.note, "quiet");
            write("td", result.info().id, "quiet");
            close();
        }
        close();
    }

    const CheckReport &m_report;
    QXmlStreamWriter m_html{&bytes};
};

} // namespace

QByteArray reportAsHtml(const CheckReport &report)
{
    return HtmlReport(report).bytes;
}

} // namespace es
