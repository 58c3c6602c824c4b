#pragma once

#include "core/inspect/inspectlog.h"
#include "widgets/controls/notice.h"

namespace es {

class Page;

/// Bad for a sample that failed or is incorrect, Good for a correct one.
ui::Tone toneOfSample(const InspectLog::Sample &sample);
/// Its scores, or that it failed.
QString verdictOfSample(const InspectLog::Sample &sample);

/// One sample: how it was scored, and what was said.
class SampleView : public QWidget
{
public:
    SampleView();

    /// Null for none.
    void display(const InspectLog::Sample *sample);

private:
    QLabel *m_verdict;
    QLabel *m_id;
    QLabel *m_facts;
    Notice *m_error;
    QLabel *m_heading;
    Page *m_transcript;
};

} // namespace es
