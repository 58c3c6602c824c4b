#pragma once

#include "core/inspect/inspectlog.h"
#include "widgets/controls/notice.h"

namespace es {

class Page;

/// Bad for a sample that failed or is incorrect, Good for a correct one.
ui::Tone toneOfSample(const InspectLog::Sample &sample);
/// The sample's scores as text, or a note that it failed.
QString verdictOfSample(const InspectLog::Sample &sample);

/// One sample: how it was scored, and what was said.
class SampleView : public QWidget
{
public:
    SampleView();

    /// `sample` may be null, to show nothing.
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
