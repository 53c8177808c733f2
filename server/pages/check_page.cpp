#include "core/base/json.hpp"
#include "core/base/url.hpp"
#include "core/cuda/card_names.hpp"
#include "core/cuda/knowledge.hpp"
#include "server/http/requested.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/views/card_view.hpp"

namespace archgrid {
namespace {

Json answer_look(Answer answer, Basis basis) {
  static const std::map<Answer, Json> looks{
      {Answer::yes, {{"style", "passed"}, {"symbol", "✓"}, {"word", "Yes"}}},
      {Answer::probably, {{"style", "built"}, {"symbol", "○"}, {"word", "Probably"}}},
      {Answer::partly, {{"style", "known"}, {"symbol", "△"}, {"word", "Partly"}}},
      {Answer::no, {{"style", "failed"}, {"symbol", "✗"}, {"word", "No"}}},
      {Answer::unknown, {{"style", "untested"}, {"symbol", "?"}, {"word", "Unknown"}}}};
  static const std::map<Basis, const char*> bases{{Basis::tested, "tested"},
                                                  {Basis::rehearsed, "rehearsed, not tested"},
                                                  {Basis::inferred, "inferred, not tested"},
                                                  {Basis::unknown, ""}};
  auto look = looks.at(answer);
  if (answer == Answer::probably && basis == Basis::rehearsed) look.update({{"style", "rehearsed"}, {"symbol", "◐"}});
  look["basis"] = bases.at(basis);
  return look;
}

Json answer_part(Connection& connection, const Board& board, const Request& request) {
  const auto question = requested_question(request);
  auto answer = card_view(connection, question, board);
  const auto page = request.page(50, 1000);
  Json part{{"look", answer_look(answer.answer, answer.basis)},
            {"reason", answer.reason},
            {"notes", answer.notes},
            {"flags", answer.flags},
            {"flags_cell_id", answer.flags_cell_id},
            {"gpu", question.gpu.name()},
            {"cards", card_names(question.gpu)},
            {"pager", pager_part(request, page, page.cut(answer.findings))},
            {"findings", Json::array()}};
  for (const auto& finding : answer.findings) {
    part["findings"].push_back({{"cell_id", finding.cell_id},
                                {"label", describe(finding.values, board.keys)},
                                {"look", answer_look(finding.answer, finding.basis)},
                                {"reason", finding.reason}});
  }
  return part;
}

/// Newest cards first, with any toolkit and driver.
Json family_answers(const Board& board, const Request& request) {
  auto rows = Json::array();
  for (const auto& family : card_families()) {
    const Arch gpu{family.capability};
    const auto answer = answer_for_card({gpu}, board.cells);
    rows.insert(rows.begin(),
                Json{{"gpu", gpu.name()},
                     {"cards", card_names(gpu)},
                     {"look", answer_look(answer.answer, answer.basis)},
                     {"url", with_query(request.path, {{"card", gpu.name()}, {"ref", request.text("ref")}})}});
  }
  return rows;
}

/// A mistake is shown beside the form, which keeps what was typed.
Response render_check(Context& context, const Request& request, std::string problem) {
  return context.database.read([&](Connection& connection) {
    const auto board = requested_board(connection, request);
    Json data{{"tabs", tabs_part(board.project, request.text("ref"), "check")},
              {"path", request.path},
              {"shown_ref", short_ref(board.ref)},
              {"local", board.local}};
    for (const auto* name : {"card", "toolkit", "driver", "ref", "output"}) data[name] = request.text(name);
    for (const auto& family : card_families()) {
      for (const auto& model : family.models) data["models"].push_back(model.name);
    }
    for (const auto& release : toolkit_releases()) data["toolkits"].push_back(release.version);
    try {
      if (problem.empty() && !trim(request.text("card")).empty())
        data["answer"] = answer_part(connection, board, request);
    } catch (const InputError& error) {
      problem = error.what();
    }
    if (!data.contains("answer")) data["families"] = family_answers(board, request);
    data["problem"] = problem;
    auto response = render_page("check", "Will it run on mine?", data);
    if (!problem.empty()) response.status = 400;
    return response;
  });
}

}  // namespace

Response check_page(Context& context, const Request& request) { return render_check(context, request, ""); }

Response check_pasted_output(Context& context, const Request& request) {
  auto form = request;
  form.parameters.merge(parse_query(request.body));
  const auto report = read_nvidia_smi(form.text("output"));
  if (report.card.empty())
    return render_check(context, form, "that text names no card; paste all that 'nvidia-smi' prints");
  return {.status = 303,
          .location = with_query(request.path, {{"card", report.card},
                                                {"driver", report.driver},
                                                {"toolkit", form.text("toolkit")},
                                                {"ref", form.text("ref")}})};
}

}  // namespace archgrid
